#include "core/models/common/dense_vectors.h"

#include <algorithm>
#include <cmath>

#include "core/base/text_reader.h"
#include "core/base/threads.h"
#include "core/kernels/products.h"
#include "core/math/rounding.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope {
namespace {

constexpr size_t rowsPerTask = 4096;
constexpr float querySteps = 32000;

}  // namespace

std::optional<WordId> findTyped(const WordList& words, std::string_view typed,
                                const std::optional<TextSettings>& text) {
    const auto exact = words.find(typed);
    if (exact || !text) return exact;
    std::string stored = text->normalise(typed);
    if (const auto found = words.find(stored)) return found;
    std::ranges::replace(stored, ' ', '_');
    return text->keepsSpaces() ? std::nullopt : words.find(stored);
}

DenseVectors::DenseVectors(const Tensors& weights, std::optional<TextSettings> text, size_t scanLimit)
    : vocabulary_(loadVocabulary(weights)), text_(text), table_(tensorNamed(weights, "vectors", 2)) {
    if (table_.shape[0] != vocabulary_.size()) throw Error("The stored vectors do not match their vocabulary.");
    if (table_.dtype != "F16" && table_.dtype != "BF16") table_.values<float>();  // This throws for any other type.
    if (table_.shape[0] * table_.shape[1] > scanLimit) quantise();
}

const DenseVectors::Floats& DenseVectors::floats() const {
    Floats& own = *floats_;
    std::call_once(own.made, [&] {
        own.table = asFloats(table_);
        own.values = own.table.values<float>();
        own.inverseNorms.resize(vocabulary_.size());
        parallelFor(vocabulary_.size(), rowsPerTask, [&](size_t begin, size_t end) {
            for (size_t word = begin; word < end; ++word) {
                const float length = norm(own.values.subspan(word * table_.shape[1], table_.shape[1]));
                own.inverseNorms[word] = std::isnormal(length) ? 1 / length : 0;
            }
        });
    });
    return own;
}

void DenseVectors::quantise() {
    bytes_.resize(size() * byteStride());
    steps_.resize(size());
    std::vector<float> errors(size());
    const std::vector<float>& inverseNorms = floats().inverseNorms;
    parallelFor(size(), rowsPerTask, [&](size_t begin, size_t end) {
        for (size_t word = begin; word < end; ++word) {
            if (inverseNorms[word] == 0) continue;
            Vector rest = unit(word);
            int8_t* bytes = bytes_.data() + word * byteStride();
            steps_[word] = roundToBytes(rest, bytes);
            for (size_t i = 0; i < rest.size(); ++i) rest[i] -= steps_[word] * static_cast<float>(bytes[i]);
            errors[word] = norm(rest);
        }
    });
    // By Cauchy-Schwarz, a cosine is off by at most the length of what rounding took from the row and the query.
    tolerance_ = std::ranges::max(errors) + std::sqrt(static_cast<float>(dimension())) / querySteps + 1e-5F;
}

Tensors DenseVectors::store(const Vocabulary& vocabulary, std::vector<float> rows, size_t dimension) {
    Tensors weights = storeVocabulary(vocabulary);
    weights["vectors"] = Tensor::of(std::move(rows), {vocabulary.size(), dimension});
    return weights;
}

std::optional<WordId> DenseVectors::find(std::string_view word) const {
    return findTyped(vocabulary_.words, word, text_);
}

float DenseVectors::cosine(std::span<const float> unit, WordId word) const {
    const Floats& own = floats();
    return dot(unit, own.values.subspan(word * unit.size(), unit.size())) * own.inverseNorms[word];
}

void DenseVectors::cosines(const Matrix& units, WordId first, Matrix& out) const {
    const size_t words = std::min(out.columns(), size() - first);
    const std::vector<float>& inverseNorms = floats().inverseNorms;
    kernels::matmul({units.data(), units.rows(), dimension()},
                    kernels::View{row(first).data(), words, dimension()}.transposed(), {out.data(), out.columns()});
    for (size_t query = 0; query < units.rows(); ++query) {
        const std::span<float> scores = out.row(query);
        for (size_t i = 0; i < words; ++i) scores[i] *= inverseNorms[first + i];
    }
}

float DenseVectors::roughCosines(const Matrix& units, Matrix& out) const {
    std::vector<int16_t> queries(units.rows() * byteStride());
    for (size_t q = 0; q < units.rows(); ++q) {
        std::ranges::transform(units.row(q), &queries[q * byteStride()],
                               [](float value) { return static_cast<int16_t>(std::rint(value * querySteps)); });
    }
    // Blocks small enough to stay in the cache from one query to the next.
    parallelFor(size(), 1024, [&](size_t begin, size_t end) {
        for (size_t q = 0; q < units.rows(); ++q) {
            const std::span<float> scores = out.row(q);
            if (bytes_.empty()) {
                for (size_t word = begin; word < end; ++word) scores[word] = cosine(units.row(q), word);
                continue;
            }
            kernels::dotByteRows(&queries[q * byteStride()], &bytes_[begin * byteStride()], end - begin, byteStride(),
                                 &scores[begin]);
            for (size_t word = begin; word < end; ++word) scores[word] *= steps_[word] / querySteps;
        }
    });
    return tolerance_;
}

Family importedVectorsFamily() {
    return {.name = "vectors",
            .title = "Imported vectors",
            .summary = "Word vectors trained elsewhere.",
            .capabilities = {WordVectors::capability},
            .declaration = {Setting{"limit", "First words", 0, "Read only this many words; 0 reads all."},
                            encodingSetting(),
                            Setting{"labels", "Labels", "",
                                    "Embedding Projector metadata, if it is not beside the vectors."}
                                .asAdvanced()},
            .load = [](const Tensors& weights, const Settings&) {
                return std::make_shared<DenseVectors>(weights, std::nullopt);
            }};
}

}  // namespace lexiscope
