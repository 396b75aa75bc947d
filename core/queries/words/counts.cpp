#include "core/queries/words/counts.h"

#include <numeric>

#include "core/eval/neighbours.h"
#include "core/math/svd.h"
#include "core/queries/words/word_group.h"

namespace lexiscope {
namespace {

using Weighting = Counted::Recipe::Weighting;

std::pair<size_t, size_t> tokensOfDocument(const TokenizedText& text, size_t document) {
    return {document == 0 ? 0 : text.sentenceEnds[text.documentEnds[document - 1] - 1],
            text.sentenceEnds[text.documentEnds[document] - 1]};
}

std::string openingOf(const IndexedCorpus& corpus, size_t document, size_t tokens) {
    const auto [begin, end] = tokensOfDocument(corpus.text, document);
    const size_t from = corpus.text.spans[begin].begin;
    const size_t to = corpus.text.spans[std::min(end, begin + tokens) - 1].end;
    return qString(std::string_view(corpus.corpus.text).substr(from, to - from)).simplified().toStdString() +
           (begin + tokens < end ? "…" : "");
}

std::string countText(double count) {
    return withCommas(std::llround(count));
}

Counted::Recipe recipeAskedFor(QueryContext& context) {
    Counted::Recipe recipe = context.model<Counted>()->recipe();
    const size_t window = context.options.count("window");
    if (window > 0 && recipe.window == 0 && !context.request.exploring)
        throw UsageError("This run counts words in documents, so it has no window.");
    if (window > 0 && recipe.window > 0) recipe.window = window;
    context.request.given["window"] = recipe.window;
    return recipe;
}

}  // namespace

CountExcerpt::CountExcerpt(std::shared_ptr<const IndexedCorpus> corpus, const WordVectors& vectors,
                           const Counted::Recipe& recipe, std::string_view text)
    : corpus_(std::move(corpus)), recipe_(recipe), words_(vectors.size()) {
    const bool allRows = words_ <= wholeLimit && trimmed(text).empty();
    rowIds_ = allRows ? std::vector<WordId>(words_) : wordsMeant(vectors, text, 8);
    if (allRows) std::iota(rowIds_.begin(), rowIds_.end(), 0);
    if (rowIds_.size() > 100) throw Error("Give at most 100 words.");

    std::vector<SparseRow> full(rowIds_.size());
    if (recipe.window > 0) {
        const Cooccurrences pairs(corpus_->text, words_, {recipe.window});
        ppmi_.emplace(pairs.totals(), recipe.smoothing, recipe.shift);
        for (size_t row = 0; row < full.size(); ++row) pairs.count(rowIds_[row], full[row]);
    } else {
        const SparseMatrix terms = termCounts(corpus_->text, words_);
        for (size_t row = 0; const WordId word : rowIds_) {
            for (size_t i = 0; const uint32_t document : terms.columns(word))
                full[row].add(document, terms.values(word)[i++]);
            documentFrequencies_.push_back(full[row++].columns.size());
        }
    }
    const size_t width = recipe.window > 0 ? words_ : corpus_->text.documentEnds.size();
    whole = allRows && width <= wholeLimit;
    columnIds_.resize(whole || width <= 16 ? width : 0);
    std::iota(columnIds_.begin(), columnIds_.end(), 0);
    if (columnIds_.empty()) chooseColumns(full, 10);

    for (size_t row = 0; row < full.size(); ++row) {
        rows.emplace_back(vectors.word(rowIds_[row]));
        for (const uint32_t column : columnIds_) {
            const auto found = std::ranges::equal_range(full[row].columns, column);
            counts.push_back(found.empty() ? 0 : full[row].values[found.begin() - full[row].columns.begin()]);
            weights.push_back(static_cast<float>(weightOf(row, column, counts.back())));
        }
    }
    for (const uint32_t column : columnIds_) {
        columns.push_back(recipe.window > 0 ? std::string(vectors.word(column))
                                            : fmt::format("{} {}", column + 1, openingOf(*corpus_, column, 3)));
    }

    const auto fill = [this](size_t row, SparseRow& cells) {
        for (size_t i = 0; i < columns.size(); ++i) cells.add(i, weights[row * columns.size() + i]);
    };
    const Svd svd = truncatedSvd(SparseMatrix::build(rows.size(), columns.size(), fill, {"", 1}, {}), {3});
    singularValues = svd.values;
    factors = svd.scaledLeft(recipe_.singularPower);
}

double CountExcerpt::weightOf(size_t row, size_t column, double count) const {
    if (ppmi_) return (*ppmi_)(rowIds_[row], column, count);
    if (recipe_.weighting == Weighting::None) return count;
    return tfIdf(count, static_cast<double>(documentFrequencies_[row]),
                 static_cast<double>(corpus_->text.documentEnds.size()));
}

void CountExcerpt::chooseColumns(const std::vector<SparseRow>& full, size_t width) {
    // The rows take turns to choose an informative column, which has both a high weight and a high count.
    std::vector<std::vector<Neighbour>> best;
    for (size_t row = 0; row < full.size(); ++row) {
        TopScores top(width);
        for (size_t i = 0; const uint32_t column : full[row].columns) {
            const float count = full[row].values[i++];
            top.offer(column, static_cast<float>(weightOf(row, column, count)) * std::log1p(count));
        }
        best.push_back(top.best());
    }
    // The most frequent word is included, since it shows the effect of the weighting best.
    if (ppmi_) columnIds_.push_back(0);
    for (size_t rank = 0; rank < width; ++rank) {
        for (const std::vector<Neighbour>& own : best) {
            if (columnIds_.size() < width && rank < own.size() && std::ranges::count(columnIds_, own[rank].word) == 0)
                columnIds_.push_back(own[rank].word);
        }
    }
}

std::string CountExcerpt::weightingName() const {
    return recipe_.weighting == Weighting::Ppmi ? "PPMI" : recipe_.weighting == Weighting::TfIdf ? "TF-IDF" : "Weights";
}

std::pair<size_t, size_t> CountExcerpt::strongestCell() const {
    const size_t index = std::ranges::max_element(weights) - weights.begin();
    return {index / columns.size(), index % columns.size()};
}

Table CountExcerpt::arithmetic(size_t row, size_t column) const {
    const double count = counts.at(row * columns.size() + column);
    const std::string word = inQuotes(rows[row]);
    Table steps{{"Step", "Working", "Value"}};
    const auto add = [&](std::string step, std::string working, double value) {
        steps.rows.push_back({std::move(step), std::move(working), Cell::significant(value, 4)});
    };
    steps.rows.push_back({"Count",
                          ppmi_ ? fmt::format("{} within {} of {}", inQuotes(columns[column]), recipe_.window, word)
                                : fmt::format("{} in document {}", word, columnIds_[column] + 1),
                          Cell::integer(std::llround(count))});
    if (ppmi_) {
        const double own = ppmi_->totals[rowIds_[row]];
        const double other = ppmi_->totals[columnIds_[column]];
        add("P(w, c)", fmt::format("{} / {} pairs", countText(count), countText(ppmi_->total)), count / ppmi_->total);
        add("P(w)", fmt::format("{} / {}", countText(own), countText(ppmi_->total)), own / ppmi_->total);
        add("P(c)",
            recipe_.smoothing == 1
                ? fmt::format("{} / {}", countText(other), countText(ppmi_->total))
                : fmt::format("{}^{} / {:.1f}", countText(other), recipe_.smoothing, ppmi_->smoothedTotal),
            ppmi_->contextProbabilities[columnIds_[column]]);
        const std::string pmi =
            count > 0 ? fmt::format("{:.4g}", ppmi_->pmi(rowIds_[row], columnIds_[column], count)) : "−∞";
        add("PPMI",
            fmt::format("max(0, log₂ (P(w, c) / (P(w) P(c))){} = {})",
                        recipe_.shift > 1 ? fmt::format(" − log₂ {}", recipe_.shift) : "", pmi),
            weightOf(row, columnIds_[column], count));
    } else if (recipe_.weighting == Weighting::TfIdf) {
        const auto documents = static_cast<double>(corpus_->text.documentEnds.size());
        add("tf", count > 0 ? fmt::format("1 + log₁₀ {}", countText(count)) : "0, as it does not occur",
            count > 0 ? 1 + std::log10(count) : 0);
        add("idf",
            fmt::format("log₁₀ ({} documents / {} with it)", countText(documents),
                        withCommas(documentFrequencies_[row])),
            std::log10(documents / static_cast<double>(documentFrequencies_[row])));
        add("TF-IDF", "tf × idf", weightOf(row, columnIds_[column], count));
    }
    return steps;
}

Equation CountExcerpt::equation(size_t row, size_t column) const {
    const double count = counts.at(row * columns.size() + column);
    const auto real = [](double value) { return Cell::significant(value, 3).text; };
    const std::string weight = real(weightOf(row, columnIds_[column], count));
    if (ppmi_) {
        Equation worked{recipe_.shift > 1 ? "shifted-ppmi" : "ppmi",
                        {real(count / ppmi_->total), real(ppmi_->totals[rowIds_[row]] / ppmi_->total),
                         real(ppmi_->contextProbabilities[columnIds_[column]]), weight}};
        if (recipe_.shift > 1) worked.values.push_back(real(recipe_.shift));
        return worked;
    }
    if (recipe_.weighting != Weighting::TfIdf || count == 0) return {};
    return {"tf-idf",
            {countText(count), withCommas(corpus_->text.documentEnds.size()), withCommas(documentFrequencies_[row]),
             weight}};
}

Concordance CountExcerpt::sentences(size_t row, size_t column, size_t limit) const {
    const TokenizedText& text = corpus_->text;
    const uint32_t wanted = columnIds_.at(column);
    const auto counted = [&](const Occurrence& use) {
        if (!ppmi_) {
            const auto [begin, end] = tokensOfDocument(text, wanted);
            return use.position >= begin && use.position < end;
        }
        for (const int direction : {-1, 1}) {
            size_t left = recipe_.window;
            for (int64_t i = int64_t{use.position} + direction;
                 left > 0 && i >= use.sentenceBegin && i < use.sentenceEnd; i += direction) {
                if (text.tokens[i] == wanted) return true;
                left -= text.tokens[i] < words_ ? 1 : 0;
            }
        }
        return false;
    };
    return findUsesWhere(*corpus_, rowIds_.at(row), counted, limit);
}

Table CountExcerpt::table(const Vector& values, int decimals) const {
    const size_t width = values.size() / rows.size();
    Table result{{""}};
    for (size_t i = 0; i < width; ++i)
        result.columns.push_back(&values == &factors ? fmt::format("σ = {:.3g}", singularValues[i]) : columns[i]);
    for (size_t row = 0; row < rows.size(); ++row) {
        std::vector<Cell>& cells = result.rows.emplace_back(1, rows[row]);
        for (size_t i = 0; i < width; ++i) cells.push_back(Cell::real(values[row * width + i], decimals));
    }
    return result;
}

Table searchDocuments(const IndexedCorpus& corpus, const WordVectors& vectors, const DocumentSearch& model,
                      std::string_view text, size_t count) {
    const std::vector<std::string> tokens = tokensOf(text, corpus.settings);
    std::vector<WordId> terms;
    for (size_t i = 0; i < tokens.size(); ++i) {
        // Find the longest phrase that starts here, in case the run joined phrases into single tokens.
        std::string phrase = tokens[i];
        std::optional<WordId> term = vectors.find(phrase);
        for (size_t next = i + 1, end = std::min(tokens.size(), i + 5); next < end; ++next) {
            const auto longer = vectors.find(phrase.append("_").append(tokens[next]));
            if (!longer) continue;
            term = longer;
            i = next;
        }
        if (term && !vectors.isZero(*term)) terms.push_back(*term);
    }
    if (terms.empty())
        throw Error("No word of {} tells documents apart: each is unknown, or in all of them.", inQuotes(text));
    TopScores top(count);
    for (WordId document = 0; const float cosine : model.documentCosines(terms)) {
        if (cosine > 0) top.offer(document, cosine);
        ++document;
    }
    Table table{{"Document", "Score", "Text"}};
    for (const auto [document, cosine] : top.best())
        table.rows.push_back({Cell::integer(document + 1), Cell::real(cosine, 4), openingOf(corpus, document, 16)});
    return table;
}

Signature CountExcerpt::signature() {
    return {"counts",
            "Show a count model's matrix as counts, weights and SVD, and the arithmetic of one cell.",
            {Counted::capability},
            {runArgument(), {"WORD", "A word whose row to show.", false, true}},
            {countOption("window", 0, "Count with this context window; 0 is the run's own.", 0, 1000), epochOption()},
            {textOption("cell", "The cell to explain, as ROW:COLUMN from 1. Without this option, it is the largest."),
             topKOption()}};
}

CountExcerpt::CountExcerpt(QueryContext& context)
    : CountExcerpt{context.trainingText(), *context.model<WordVectors>(), recipeAskedFor(context),
                   join(context.request.arguments, ", ")} {
    trainedWindow = context.model<Counted>()->recipe().window;
}

Report CountExcerpt::report(QueryContext& context) const {
    auto [row, column] = strongestCell();
    if (context.has("cell"))
        std::tie(row, column) = cellNamed(context.options.text("cell"), rows.size(), columns.size());
    const Table steps = arithmetic(row, column);
    const Table uses = sentences(row, column, context.options.count("k")).table();
    return {{{"rows", rows},
             {"columns", columns},
             {"whole", whole},
             {"counts", rowsOf(counts, columns.size())},
             {"weights", rowsOf(weights, columns.size())},
             {"singular_values", singularValues},
             {"factors", rowsOf(factors, singularValues.size())},
             {"cell", {{"row", row}, {"column", column}, {"steps", steps.toJson()}, {"uses", uses.toJson()}}}},
            fmt::format("Counts\n{}\n{}\n{}\nThe SVD of {}\n{}\n{}\n{}", table(counts, 0).toText(), weightingName(),
                        table(weights, 2).toText(), whole ? "the table" : "this excerpt", table(factors, 2).toText(),
                        steps.toText(), uses.toText())};
}

}  // namespace lexiscope
