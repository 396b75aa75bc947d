#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/api/model.h"
#include "core/base/strings.h"
#include "core/math/sparse_matrix.h"
#include "core/text/word_list.h"

namespace lexiscope {

/// The capability of having one vector for each word. How the rows are stored is the model's affair.
class WordVectors : public virtual Model {
public:
    static constexpr std::string_view capability = "WordVectors";

    virtual const Vocabulary& vocabulary() const = 0;
    virtual size_t dimension() const = 0;
    /// The word that a user means by typing `word`: for a run that folds case, "King" is "king".
    virtual std::optional<WordId> find(std::string_view word) const = 0;
    /// A number for a word outside the vocabulary, if the model can make its vector from its spelling. That number
    /// serves wherever one word is asked about, but such a word is never an answer.
    virtual std::optional<WordId> compose(std::string_view /*word*/) const { return std::nullopt; }
    /// The vectors, if most of their numbers are zero.
    virtual const SparseMatrix* sparseRows() const { return nullptr; }
    virtual Vector vector(WordId word) const = 0;
    virtual bool isZero(WordId word) const = 0;

    /// The cosine of a unit vector to a word; 0 for a zero vector.
    virtual float cosine(std::span<const float> unit, WordId word) const = 0;
    /// Fills row q of `out` with the cosines of unit vector q to the words from `first` on.
    virtual void cosines(const Matrix& units, WordId first, Matrix& out) const = 0;
    /// As cosines, to every word and on all cores, but perhaps roughly. Returns how far from the truth any may be.
    virtual float roughCosines(const Matrix& units, Matrix& out) const = 0;

    size_t size() const { return vocabulary().size(); }
    static bool isComposed(WordId id) { return id >= firstComposed; }
    std::string_view word(WordId id) const { return isComposed(id) ? spellingOf(id) : vocabulary().words[id]; }
    /// How often the word occurred in training, if that is known.
    std::optional<uint64_t> count(WordId id) const {
        if (isComposed(id)) return 0;
        return vocabulary().counts.empty() ? std::nullopt : std::optional(vocabulary().counts[id]);
    }
    /// As find(), or else in lower case: imported vectors do not say whether they were folded.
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
    /// It is the same for every model, so that a query holds at each of a run's snapshots.
    static WordId composedNumber(std::string_view spelling);

private:
    static constexpr WordId firstComposed = 1U << 31;
    static std::string_view spellingOf(WordId composed);
};

}  // namespace lexiscope
