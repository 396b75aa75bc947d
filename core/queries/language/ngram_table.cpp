#include "core/queries/language/ngram_table.h"

#include "core/queries/language/language_model.h"

namespace lexiscope {
namespace {

constexpr size_t longestTabledSentence = 40;

std::string likeliestOpening(const NgramLm& model) {
    const Lexicon& lexicon = model.lexicon();
    LmText text;
    std::string written;
    while (text.tokens.size() < 5) {
        std::vector<double> next = model.next(text);
        // Without this, a unigram model would repeat one word.
        for (const WordId used : text.tokens) next[used] = 0;
        if (lexicon.unknown()) next[*lexicon.unknown()] = 0;
        if (lexicon.end() && text.tokens.size() < 3) next[*lexicon.end()] = 0;
        const auto word = static_cast<WordId>(std::ranges::max_element(next) - next.begin());
        if (!(next[word] > 0) || word == lexicon.end()) break;
        written += std::string(written.empty() ? "" : lexicon.separatorBefore(word)) + lexicon.spelling(word);
        text.tokens.push_back(word);
    }
    return written;
}

}  // namespace

Setting NgramTable::cellOption() {
    return textOption("cell",
                      "The probability to explain, as ROW:COLUMN from 1. Without this option, it is that of the "
                      "sentence's last word.");
}

Signature NgramTable::signature() {
    return {"table",
            "Print an n-gram model's counts and probabilities, and a sentence's probability as a product.",
            {NgramLm::capability},
            {runArgument(), {"TEXT", "A sentence.", false}},
            {alphaOption()},
            {cellOption()}};
}

NgramTable::NgramTable(QueryContext& context)
    : NgramTable(requireCapability<NgramLm>(languageModelOf(context), context.run()), context.argument()) {}

NgramTable::NgramTable(std::shared_ptr<const NgramLm> model, std::string_view typed)
    : sentence(trimmed(typed).empty() ? likeliestOpening(*model) : std::string(typed)), model_(std::move(model)) {
    const LmText text = model_->lexicon().encode(sentence, false);
    if (text.tokens.empty()) throw Error("Type a sentence with at least one word.");
    if (text.tokens.size() > longestTabledSentence)
        throw Error("The text has {}, and a table can show {}.", countOf(text.tokens.size(), "token"),
                    longestTabledSentence);
    if (model_->lexicon().size() <= wholeLimit) addAllSeen();
    for (size_t i = 0; const double probability : model_->probabilities(text, {})) {
        const Place cell{rowOf(text.sentenceBefore(i)), columnOf(text.tokens[i])};
        factors.push_back({cell, probability, arithmetic(cell).fraction});
        log10 += std::log10(probability);
        ++i;
    }
    // One impossible word makes the sentence impossible, although the history after it is undefined.
    if (std::ranges::count(factors, 0.0, &Factor::probability) > 0) log10 = -INFINITY;
    for (const std::vector<WordId>& prefix : prefixes_) {
        for (const WordId word : ids_) {
            LmText ngram;
            ngram.tokens.assign(prefix.begin(), prefix.end());
            ngram.tokens.push_back(word);
            probabilities.push_back(model_->probabilities(ngram, {}).back());
            const NgramLm::Arithmetic worked = model_->explain(prefix, word);
            if (worked.count || !counts.empty()) {
                counts.resize(probabilities.size());
                counts.back() = static_cast<double>(worked.count.value_or(0));
            }
        }
    }
}

size_t NgramTable::rowOf(std::span<const WordId> prefix) {
    const std::string history = historyOf(*model_, prefix);
    const size_t row = std::ranges::find(histories, history) - histories.begin();
    if (row == histories.size()) {
        histories.push_back(history);
        prefixes_.emplace_back(prefix.begin(), prefix.end());
    }
    return row;
}

size_t NgramTable::columnOf(WordId word) {
    const size_t column = std::ranges::find(ids_, word) - ids_.begin();
    if (column == ids_.size()) {
        ids_.push_back(word);
        words.emplace_back(model_->lexicon().name(word));
    }
    return column;
}

void NgramTable::addAllSeen() {
    const Lexicon& lexicon = model_->lexicon();
    whole = true;
    // A depth-first walk lists the words in about the order in which the sentences have them.
    const std::function<void(std::vector<WordId>)> walk = [&](std::vector<WordId> prefix) {
        const size_t known = histories.size();
        if (known > wholeLimit) {
            whole = false;
            return;
        }
        if (rowOf(prefix) < known) return;
        for (const WordId word : model_->seenAfter(prefix)) {
            if (word >= lexicon.size() || word == lexicon.end() || word == lexicon.unknown()) continue;
            columnOf(word);
            prefix.push_back(word);
            walk(prefix);
            prefix.pop_back();
        }
    };
    walk({});
    for (WordId word = 0; word < lexicon.size(); ++word) {
        if (word != lexicon.unknown()) columnOf(word);
    }
    if (lexicon.unknown()) columnOf(*lexicon.unknown());
}

std::string NgramTable::nameOf(Place cell) const {
    return probabilityName(words.at(cell.column), histories.at(cell.row));
}

NgramTable::Place NgramTable::cellOf(const std::string& history, const std::string& word) const {
    const Place cell{static_cast<size_t>(std::ranges::find(histories, history) - histories.begin()),
                     static_cast<size_t>(std::ranges::find(words, word) - words.begin())};
    if (cell.row < histories.size() && cell.column < words.size()) return cell;
    const bool ends = factors.size() > 1 && ids_[factors.back().cell.column] == model_->lexicon().end();
    return factors[factors.size() - (ends ? 2 : 1)].cell;
}

std::string NgramTable::productText() const {
    if (log10 > -300 || !std::isfinite(log10)) return Cell::significant(std::pow(10, log10), 3).text;
    return fmt::format("{:.2f}e{}", std::pow(10, log10 - std::floor(log10)), std::floor(log10));
}

Table NgramTable::table(const std::vector<double>& values) const {
    Table result{words};
    result.columns.insert(result.columns.begin(), "History");
    for (size_t row = 0; row < histories.size() && !values.empty(); ++row) {
        std::vector<Cell>& cells = result.rows.emplace_back(1, histories[row]);
        for (const double value : std::span(values).subspan(row * words.size(), words.size()))
            cells.push_back(&values == &counts ? Cell::integer(std::llround(value)) : Cell::significant(value, 3));
    }
    return result;
}

Table NgramTable::factorTable() const {
    Table result{{"Factor", "Fraction", "Value"}};
    for (const auto& [cell, probability, fraction] : factors)
        result.rows.push_back({nameOf(cell), join(fraction.values, " / "), Cell::significant(probability, 3)});
    return result;
}

Report NgramTable::report(QueryContext& context) const {
    Place cell = cellOf({}, {});
    if (context.has("cell"))
        std::tie(cell.row, cell.column) = cellNamed(context.options.text("cell"), histories.size(), words.size());
    const auto inRows = [this](const std::vector<double>& values) {
        Json rows = Json::array();
        for (size_t first = 0; first < values.size(); first += words.size())
            rows.push_back(std::span(values).subspan(first, words.size()));
        return rows;
    };
    const NgramLm::Arithmetic worked = arithmetic(cell);
    return {
        {{"histories", histories},
         {"words", words},
         {"whole", whole},
         {"counts", inRows(counts)},
         {"probabilities", inRows(probabilities)},
         {"sentence", sentence},
         {"factors", factorTable().toJson()},
         {"log10", log10},
         {"cell",
          {{"row", cell.row}, {"column", cell.column}, {"formula", worked.formula}, {"steps", worked.steps.toJson()}}}},
        fmt::format("{}Probabilities\n{}\n{}\n{}The product is {}.\n\n{}\n{}\n{}",
                    counts.empty() ? "" : "Counts\n" + table(counts).toText() + '\n', table(probabilities).toText(),
                    sentence, factorTable().toText(), productText(), nameOf(cell), worked.formula,
                    worked.steps.toText())};
}

}  // namespace lexiscope
