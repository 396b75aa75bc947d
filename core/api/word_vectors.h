#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/api/model.h"
#include "core/base/strings.h"
#include "core/math/sparse_matrix.h"
#include "core/text/word_list.h"

namespace lexiscope {

/// The capability of having static embeddings: one vector for each word, stored however the model likes.
class WordVectors : public virtual Model {
public:
    static constexpr std::string_view capability = "WordVectors";

    virtual const Vocabulary& vocabulary() const = 0;
    virtual size_t dimension() const = 0;
    /// Looks up a typed word. In a run that folds case, "King" finds "king".
    virtual std::optional<WordId> find(std::string_view word) const = 0;
    /// Returns an id for an out-of-vocabulary word, if the model can build its vector from its spelling. The id works
    /// in any query about one word, but is never returned as a neighbour.
    virtual std::optional<WordId> compose(std::string_view /*word*/) const { return std::nullopt; }
    /// Returns the vectors if they are sparse, or else null.
    virtual const SparseMatrix* sparseRows() const { return nullptr; }
    virtual Vector vector(WordId word) const = 0;
    virtual bool isZero(WordId word) const = 0;

    /// Returns the cosine of a unit vector to a word's vector, or 0 if that is zero.
    virtual float cosine(std::span<const float> unit, WordId word) const = 0;
    /// Fills row q of `out` with the cosines of unit vector q to the words from `first` on.
    virtual void cosines(const Matrix& units, WordId first, Matrix& out) const = 0;
    /// Like cosines(), for all words and on all cores, but possibly approximate. Returns a bound on the error.
    virtual float roughCosines(const Matrix& units, Matrix& out) const = 0;

    size_t size() const { return vocabulary().size(); }
    static bool isComposed(WordId id) { return id >= firstComposed; }
    std::string_view word(WordId id) const { return isComposed(id) ? spellingOf(id) : vocabulary().words[id]; }
    /// How often the word occurred in training, if that is known.
    std::optional<uint64_t> count(WordId id) const {
        if (isComposed(id)) return 0;
        return vocabulary().counts.empty() ? std::nullopt : std::optional(vocabulary().counts[id]);
    }
    /// Like find(), but also tries lower case, since imported vectors do not record whether case was folded.
    std::optional<WordId> findInAnyCase(std::string_view typed) const {
        const auto found = find(typed);
        return found ? found : find(qString(typed).toLower().toStdString());
    }

    Vector unit(WordId id) const {
        Vector result = vector(id);
        normalise(result);
        return result;
    }

protected:
    /// Returns an id that is the same in every model, so that a query holds for all of a run's snapshots.
    static WordId composedNumber(std::string_view spelling);

private:
    static constexpr WordId firstComposed = 1U << 31;
    static std::string_view spellingOf(WordId composed);
};

}  // namespace lexiscope
