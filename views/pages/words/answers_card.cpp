#include "views/pages/words/answers_card.h"

#include "core/queries/words/analogy.h"

namespace lexiscope {
namespace {

/// Collects every run's answers in the forms that the card shows.
struct AllAnswers {
    AnswerSummary summary;
    std::vector<BarColumn> columns;
    Table table{{"Run", "Rank", "Word", "Score", "Count"}};
    std::vector<std::string> hiddenWinners;
    std::vector<std::string> unseen;
    bool isSum = false;
    bool atEarlierEpoch = false;

    void add(const Attempt<Analogy>& attempt) {
        const auto& [run, found, failure, unknown] = attempt;
        BarColumn& column = columns.emplace_back(
            BarColumn{.title = qString(run.name), .colour = run.colour, .problem = qString(failure)});
        if (found) return fill(column, run, *found);
        if (!unknown) return;
        column.problem = qString(inQuotes(unknown->word) + " is not in this run's vocabulary.");
        if (run.isStarter() && atEarlierEpoch) column.problem += " Its earlier snapshots keep only frequent words.";
        if (unknown->word.find(", ") != std::string::npos) column.problem += " For several words, choose Word list.";
        if (!summary.suggestions.empty()) return;
        summary.unknownWord = unknown->word;
        summary.suggestions = unknown->suggestions;
    }

    void fill(BarColumn& column, const Run& run, const Analogy& found) {
        const auto& [space, text, query, options, answers] = found;
        const WordVectors& vectors = *space.vectors;
        column.subtitle = qString(space.description);
        summary.text = text;
        isSum = query.terms.size() > 1;
        for (const Neighbour& answer : answers.best) {
            const std::string word(vectors.word(answer.word));
            const auto count = vectors.count(answer.word);
            const bool strong = query.expected ? answer.word == *query.expected : column.bars.empty();
            column.bars.push_back({word, answer.score, count ? qString(withCommas(*count) + "×") : "", strong});
            table.rows.push_back({run.name, Cell::integer(column.bars.size()), word, Cell::real(answer.score, 4),
                                  count ? Cell::integer(*count) : Cell("")});
        }
        if (const auto& expected = answers.expected) {
            column.footer = qString(fmt::format("{}: rank {} · {:.2f}", vectors.word(expected->found.word),
                                                withCommas(expected->rank), expected->found.score));
        }
        for (const std::string& word : unseenWords(vectors, query))
            unseen.push_back(
                fmt::format("{} never saw {}, and makes its vector from the spelling.", run.name, inQuotes(word)));
        if (answers.hiddenWinner)
            hiddenWinners.push_back(
                fmt::format("{} comes first in {}", inQuotes(vectors.word(answers.hiddenWinner->word)), run.name));
        if (summary.subject.empty() && columns.size() == 1) {
            summary.subject = vectors.word(query.expected.value_or(
                isSum && !answers.best.empty() ? answers.best.front().word : query.terms.front().word));
        }
    }

    std::string note(const Inquiry& inquiry) const {
        if (!isSum || inquiry.given.at("keep-query-words")) return {};
        return "The query's own words are left out" + (hiddenWinners.empty()
                                                           ? "; none of them would come first."
                                                           : ". With them, " + join(hiddenWinners, "; ") + ".");
    }
};

}  // namespace

AnswersCard::AnswersCard(BarColumns* bars) : QueryCard("Answers", bars), bars_(bars) {
    connect(bars_, &BarColumns::picked, this, &AnswersCard::picked);
}

void AnswersCard::showAnswers(const Inquiry& inquiry) {
    askEach<Analogy>(
        inquiry.requestForEach(unlessBlank(inquiry.text), {{"k", 30}}),
        [this, inquiry](const std::vector<Attempt<Analogy>>& attempts) {
            AllAnswers all{.summary = {inquiry.text}, .atEarlierEpoch = inquiry.given.at("epoch") >= 0};
            for (const Attempt<Analogy>& attempt : attempts) all.add(attempt);
            for (size_t i = 0; const std::string& title : titlesOf(attempts)) all.columns[i++].title = qString(title);
            const bool counted = std::ranges::any_of(inquiry.runs, [](const Run& run) { return !run.corpora.empty(); });
            setCaption(qString(fmt::format(
                "{} {}{}", inquiry.given.at("method") == methodName(Method::CosMul) ? "3CosMul score for" : "Cosine to",
                inQuotes(all.summary.text), counted ? " · small: count in the corpus" : "")));
            bars_->setColumns(all.columns);
            bars_->table = [table = all.table] { return table; };
            setNote(qString(join(all.unseen, " ") + ' ' + all.note(inquiry)).trimmed());
            Q_EMIT answered(all.summary);
        });
}

}  // namespace lexiscope
