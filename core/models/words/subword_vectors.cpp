#include "core/models/words/subword_vectors.h"

#include <algorithm>
#include <cmath>

#include "core/base/threads.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope {
namespace {

using Lead = SubwordRows::Lead;

std::span<const float> pieceRow(const SubwordVectors::Stored& stored, size_t row) {
    const size_t width = stored.pieces.shape[1];
    return stored.pieces.values<float>().subspan(row * width, width);
}

/// Calls `use(text, kind, row)` for each part of a word's embedding. `row` is empty for an n-gram unseen in training.
template <typename Use>
void forEachPiece(const SubwordVectors::Stored& stored, std::string_view word, std::optional<WordId> own, Use use) {
    using Kind = Subwords::Piece::Kind;
    if (stored.lead == Lead::Shared) use("", Kind::Bias, pieceRow(stored, 0));
    if (stored.lead == Lead::Own && own) use(word, Kind::Word, pieceRow(stored, *own));
    const std::vector<uint32_t>& buckets = stored.buckets;
    for (const std::string& gram : stored.scheme.gramsOf(word)) {
        const auto found = std::ranges::equal_range(buckets, stored.scheme.bucketOf(gram));
        use(gram, Kind::Gram,
            found.empty() ? std::span<const float>()
                          : pieceRow(stored, stored.pieces.shape[0] - (buckets.end() - found.begin())));
    }
}

Vector composedVector(const SubwordVectors::Stored& stored, std::string_view word, std::optional<WordId> own) {
    Vector sum(stored.pieces.shape[1]);
    float count = 0;
    forEachPiece(stored, word, own, [&](std::string_view, Subwords::Piece::Kind, std::span<const float> row) {
        if (!row.empty()) addScaled(sum, 1, row);
        ++count;
    });
    for (float& value : sum) value = stored.lead == Lead::Shared ? std::tanh(value) : value / std::max(count, 1.0F);
    return sum;
}

}  // namespace

SubwordVectors::SubwordVectors(const Tensors& weights, std::optional<TextSettings> text) : DenseVectors(weights, text) {
    const Json scheme = loadJson(weights, "pieces.scheme");
    const auto buckets = tensorNamed(weights, "pieces.buckets", 1).values<uint32_t>();
    stored_ = {{scheme.at("shortest"), scheme.at("longest"), scheme.at("buckets")},
               scheme.at("own") ? Lead::Own : Lead::Shared,
               {buckets.begin(), buckets.end()},
               tensorNamed(weights, "pieces", 2)};
    requireShape(stored_.pieces, "pieces",
                 {buckets.size() + (stored_.lead == Lead::Own ? size() : 1), DenseVectors::dimension()});
}

Tensors SubwordVectors::store(const Vocabulary& vocabulary, const Stored& stored) {
    const size_t width = stored.pieces.shape[1];
    Vector rows(vocabulary.size() * width);
    parallelFor(vocabulary.size(), 1024, [&](size_t begin, size_t end) {
        for (size_t word = begin; word < end; ++word)
            std::ranges::copy(composedVector(stored, vocabulary.words[word], word), &rows[word * width]);
    });
    Tensors weights = DenseVectors::store(vocabulary, std::move(rows), width);
    weights["pieces"] = stored.pieces;
    weights["pieces.buckets"] = Tensor::of(stored.buckets);
    weights["pieces.scheme"] = storeJson({{"shortest", stored.scheme.shortest},
                                          {"longest", stored.scheme.longest},
                                          {"buckets", stored.scheme.buckets},
                                          {"own", stored.lead == Lead::Own}});
    return weights;
}

std::optional<WordId> SubwordVectors::compose(std::string_view word) const {
    // fastText splits its input at spaces, so text that contains one is not a word.
    if (word.empty() || (stored_.lead == Lead::Own && std::ranges::any_of(word, isAsciiSpace))) return std::nullopt;
    const bool known = std::ranges::any_of(
        piecesOf(word), [](const Piece& piece) { return piece.kind == Piece::Kind::Gram && norm(piece.vector) > 0; });
    return known ? std::optional(composedNumber(asStored(word))) : std::nullopt;
}

Vector SubwordVectors::vector(WordId word) const {
    return isComposed(word) ? composedVector(stored_, this->word(word), std::nullopt) : DenseVectors::vector(word);
}

float SubwordVectors::cosine(std::span<const float> unit, WordId word) const {
    return isComposed(word) ? dot(unit, this->unit(word)) : DenseVectors::cosine(unit, word);
}

std::vector<Subwords::Piece> SubwordVectors::piecesOf(std::string_view word) const {
    const auto own = find(word);
    std::vector<Piece> pieces;
    forEachPiece(stored_, own ? std::string(this->word(*own)) : asStored(word), own,
                 [&](std::string_view text, Piece::Kind kind, std::span<const float> values) {
                     pieces.push_back({std::string(text), kind, {values.begin(), values.end()}});
                 });
    return pieces;
}

std::string SubwordVectors::combination() const {
    return stored_.lead == Lead::Own ? "the mean" : "tanh of the sum";
}

Declaration subwordDeclaration(int shortest, int longest) {
    return {Setting{"shortest", "Shortest n-gram", shortest, "Minimum length of a character n-gram, counting < and >."}
                .between(1, 50)
                .asAdvanced(),
            Setting{"longest", "Longest n-gram", longest, "Maximum length of a character n-gram."}
                .between(1, 50)
                .asAdvanced(),
            Setting{"buckets", "Buckets", 2'000'000, "Hash buckets for the n-grams. Only those in use take memory."}
                .between(1, 1e8)
                .asAdvanced()};
}

SubwordScheme subwordScheme(const Settings& settings) {
    const SubwordScheme scheme{settings.count("shortest"), settings.count("longest"), settings.count("buckets")};
    if (scheme.shortest > scheme.longest)
        throw UsageError("--shortest {} is more than --longest {}.", scheme.shortest, scheme.longest);
    return scheme;
}

Family importedFastTextFamily() {
    return {.name = "imported-fasttext",
            .title = "Imported fastText",
            .summary = "A fastText model trained elsewhere, with its n-grams.",
            .capabilities = {WordVectors::capability, Subwords::capability},
            .declaration = only(importedVectorsFamily().declaration, {"limit"}),
            .load = [](const Tensors& weights, const Settings&) {
                return std::make_shared<SubwordVectors>(weights, std::nullopt);
            }};
}

}  // namespace lexiscope
