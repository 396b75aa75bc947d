#include "core/queries/sentences/sentence_vectors.h"

#include <cmath>
#include <map>
#include <numeric>

#include "core/eval/word_states.h"

namespace lexiscope {
namespace {

/// Returns a sentence's words, without its punctuation.
Words bareWords(std::string_view sentence, bool foldCase) {
    static const TextSettings folded = TextSettings::from({{"sentences", "line"}});
    static const TextSettings cased = TextSettings::from({{"sentences", "line"}, {"fold-case", false}});
    return tokensOf(sentence, foldCase ? folded : cased);
}

/// Scales the row to length 1 and appends it. A row of zeros is appended without its cells.
void appendUnitRow(SparseMatrix& units, SparseRow row) {
    units.append(normalise(row.values) > 0 ? row : SparseRow());
}

SparseRow everyCellOf(Vector values) {
    SparseRow row{std::vector<uint32_t>(values.size()), std::move(values)};
    std::iota(row.columns.begin(), row.columns.end(), 0);
    return row;
}

SparseRow cellsInOrder(const std::map<uint32_t, double>& cells) {
    SparseRow row;
    for (const auto& [column, value] : cells) row.add(column, value);
    return row;
}

SparseRow sumOfWordVectors(const WordVectors& model, const std::vector<WordId>& words) {
    if (const SparseMatrix* sparse = model.sparseRows()) {
        std::map<uint32_t, double> sum;
        for (const WordId word : words) {
            for (size_t i = 0; i < sparse->columns(word).size(); ++i)
                sum[sparse->columns(word)[i]] += sparse->values(word)[i];
        }
        return cellsInOrder(sum);
    }
    Vector sum(model.dimension());
    for (const WordId word : words) addScaled(sum, 1, model.vector(word));
    return everyCellOf(std::move(sum));
}

const char* poolingTitle(Contextual::Pooling pooling) {
    if (pooling == Contextual::Pooling::First) return "First token of last layer";
    return pooling == Contextual::Pooling::Max ? "Maximum of last layer" : "Mean of last layer";
}

/// Runs the model once on all the encodings, and appends a row for each. An encoding may be empty.
void appendPooled(const Contextual& model, const std::vector<Encoding>& encodings, SparseMatrix& units) {
    std::vector<Encoding> filled;
    std::ranges::copy_if(encodings, std::back_inserter(filled), &Encoding::size);
    // (tokens of all the sentences, width)
    const Matrix states = filled.empty() ? Matrix() : std::move(model.hiddenStates(filled, availableThreads()).back());
    for (size_t first = 0; const Encoding& encoding : encodings) {
        if (encoding.size() == 0) {
            units.append({});
            continue;
        }
        Matrix own(encoding.size(), states.columns());  // (tokens, width)
        std::copy_n(states.row(first).data(), own.rows() * own.columns(), own.data());
        appendUnitRow(units, everyCellOf(sentenceVector(own, model.pooling())));
        first += encoding.size();
    }
}

}  // namespace

double SentenceVectors::cosine(size_t row, const SentenceVectors& other, size_t otherRow) const {
    const std::span<const uint32_t> ours = units.columns(row);
    const std::span<const uint32_t> theirs = other.units.columns(otherRow);
    double sum = 0;
    for (size_t i = 0, j = 0; i < ours.size(); ++i) {
        while (j < theirs.size() && theirs[j] < ours[i]) ++j;
        if (j < theirs.size() && theirs[j] == ours[i])
            sum += static_cast<double>(units.values(row)[i]) * other.units.values(otherRow)[j];
    }
    // Rounding errors would otherwise put cosines that are equal, such as those of 1, in an arbitrary order.
    return std::round(sum * 1e6) / 1e6;
}

SentenceTfIdf::SentenceTfIdf(const Words& documents) : documents_(documents.size()) {
    for (const std::string& document : documents) {
        std::set<WordId> seen;
        for (const std::string& word : bareWords(document, true)) seen.insert(terms_.add(word));
        frequencies_.resize(terms_.size());
        for (const WordId term : seen) ++frequencies_[term];
    }
}

SentenceVectors SentenceTfIdf::embed(const Words& sentences) {
    SentenceVectors made{"Weighted word counts"};
    for (const std::string& sentence : sentences) {
        std::map<uint32_t, double> weights;
        for (const std::string& word : bareWords(sentence, true)) {
            const WordId term = terms_.add(word);
            const size_t frequency = term < frequencies_.size() ? frequencies_[term] : 0;
            weights[term] += 1 + std::log(static_cast<double>(1 + documents_) / static_cast<double>(1 + frequency));
            ++made.tokens;
            made.unknown += frequency == 0 ? 1 : 0;
        }
        appendUnitRow(made.units, cellsInOrder(weights));
    }
    made.units.width = terms_.size();
    return made;
}

SentenceVectors averageWordVectors(const WordVectors& model, const Words& sentences, const Progress& progress) {
    SentenceVectors made{"Mean of word vectors", {model.dimension()}};
    for (const std::string& sentence : sentences) {
        progress.step("Averaging word vectors",
                      static_cast<double>(made.units.rows()) / static_cast<double>(sentences.size()));
        std::vector<WordId> known;
        for (const std::string& word : bareWords(sentence, false)) {
            std::optional<WordId> id = model.findInAnyCase(word);
            if (!id) id = model.compose(word);
            if (id) known.push_back(*id);
            ++made.tokens;
            made.unknown += id ? 0 : 1;
        }
        appendUnitRow(made.units, sumOfWordVectors(model, known));
    }
    return made;
}

SentenceVectors poolHiddenStates(const Contextual& model, const Words& sentences, const Progress& progress) {
    // A batch of this many tokens keeps the matrix products efficient, and every layer's states small.
    constexpr size_t batchTokens = 512;
    SentenceVectors made{poolingTitle(model.pooling()), {model.layerShapes().back().width}};
    while (made.units.rows() < sentences.size()) {
        const size_t done = made.units.rows();
        progress.step("Embedding sentences", static_cast<double>(done) / static_cast<double>(sentences.size()));
        std::vector<Encoding> batch;
        for (size_t tokens = 0; tokens < batchTokens && done + batch.size() < sentences.size();) {
            Encoding encoding = model.read(trimmed(sentences[done + batch.size()]), {}, model.limit());
            for (const Encoding::Token& token : encoding.tokens) {
                const bool isUnknown = token.name == unknownSymbol || token.name == "[UNK]";
                made.tokens += isUnknown || !token.special ? 1 : 0;
                made.unknown += isUnknown ? 1 : 0;
            }
            made.cut += encoding.cut > 0 ? 1 : 0;
            tokens += encoding.size();
            batch.push_back(std::move(encoding));
        }
        appendPooled(model, batch, made.units);
    }
    return made;
}

std::shared_ptr<const SentenceVectors> embedSentences(QueryContext& context, const Run& run, const Words& sentences) {
    if (std::ranges::none_of(sentenceCapabilities, std::bind_front(hasCapability, std::cref(run))))
        throw Error("{} cannot embed a sentence: its model, {}, has neither word vectors nor contextual embeddings.",
                    inQuotes(run.name), run.model);
    const auto embed = [&] {
        return std::make_shared<const SentenceVectors>(
            hasCapability(run, Contextual::capability)
                ? poolHiddenStates(*context.model<Contextual>(run), sentences, context.progress)
                : averageWordVectors(*context.model<WordVectors>(run), sentences, context.progress));
    };
    if (sentences.size() == 1) return embed();
    // The cost is in thousands of sentences. A run's file of weights is named by its contents.
    static RecentCache<SentenceVectors> recent(32);
    return recent.get(run.id + run.weights + contentHash(toText(Json(sentences))), embed, 1 + sentences.size() / 1000);
}

}  // namespace lexiscope
