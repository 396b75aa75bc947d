#include "views/pages/predict/surprisal_panel.h"

#include <cmath>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Returns every run's words as one long table, which is the shape that R and pandas want.
Table wordsOfRuns(const std::vector<Attempt<Surprisal>>& attempts) {
    Table all;
    for (const Attempt<Surprisal>& attempt : attempts) {
        if (!attempt.answer) continue;
        const Table own = attempt.answer->table();
        all.columns = own.columns;
        all.append(attempt.run.name, own);
    }
    all.columns.insert(all.columns.begin(), "Run");
    return all;
}

}  // namespace

SurprisalPanel::SurprisalPanel() {
    wordsCard_->addToHeader(makeFileButton("Open a text…", "link", "Open a text", setterOf("file")));
    wordsCard_->addToHeader(close_);
    wordsCard_->setCaption(
        "−log₂ P(word | the text before it) in bits, summed over the word's tokens · Export gives the table");
    timesCard_->addToHeader(makeFileButton("Open reading times…", "link", "Open a table of words and reading times",
                                           setterOf("reading-times")));
    timesCard_->lead({fitsCard_});
    fitsCard_->setCaption(
        "R² of word length and frequency alone, and with surprisal · each for the word and the one before");
    setLayout(makeColumn({{wordsCard_, 1}, {sharedRow({timesCard_, fitsCard_}, {1, 1}), 1}}, 12));
}

void SurprisalPanel::ask(const Inquiry& inquiry) {
    const std::string file = inquiry.choice("file");
    close_->setVisible(!file.empty());
    if (file.empty() && trimmed(inquiry.text).empty()) {
        wordsCard_->showMessage("Type a sentence, such as “The horse raced past the barn fell.”");
    } else {
        wordsCard_->askEach<Surprisal>(
            file.empty() ? inquiry.requestForEach({inquiry.text}) : inquiry.requestForEach({}, {{"file", file}}),
            [this](const auto& attempts) { showWords(attempts); });
    }
    const std::string times = inquiry.choice("reading-times");
    fitsCard_->setVisible(!times.empty());
    timesCard_->setCaption(times.empty() ? "" : "Mean time for each tenth of the words, by surprisal");
    if (times.empty())
        return timesCard_->showMessage(
            "Do people slow down where the model is surprised? Open a table with the columns word and rt, such as "
            "processed_wordinfo.tsv of the Natural Stories corpus.");
    timesCard_->askEach<Surprisal>(inquiry.requestForEach({}, {{"reading-times", times}}),
                                   [this](const auto& attempts) { showFits(attempts); });
}

void SurprisalPanel::showWords(const std::vector<Attempt<Surprisal>>& attempts) {
    constexpr size_t mostShown = 200;
    constexpr double fullBits = 20;
    std::vector<TokenRow> rows;
    Warnings notes;
    for (const auto& [run, found, failure, unknown] : attempts) {
        if (!found) {
            notes.push_back(run.name + ": " + failure);
            continue;
        }
        TokenRow& row = rows.emplace_back(TokenRow{.heading = qString(run.name)});
        const std::vector<WordSurprisal>& words = found->texts.front();
        for (const WordSurprisal& word : std::span(words).first(std::min(words.size(), mostShown))) {
            const bool scored = !std::isnan(word.bits) && !word.unknown;
            row.tiles.push_back({word.word,
                                 word.unknown ? "unknown"
                                 : scored     ? qString(Cell::real(word.bits, 1).text)
                                              : "not scored",
                                 scored ? run.colour : -1, scored ? std::min(1.0, word.bits / fullBits) : 0});
        }
        if (words.size() > mostShown || found->texts.size() > 1)
            row.heading += " · the first words; the export has all";
    }
    if (rows.empty()) return wordsCard_->showMessage(qString(attempts.front().failure), "error");
    words_->setZoom(rows.size() <= 2 && rows.front().tiles.size() <= 24 ? 1.4 : 1);
    words_->setRows(std::move(rows));
    words_->table = [attempts] { return wordsOfRuns(attempts); };
    wordsCard_->setNote(qString(join(notes, " ")), "warning");
}

void SurprisalPanel::showFits(const std::vector<Attempt<Surprisal>>& attempts) {
    CurveData curves{.xTitle = "surprisal in bits", .yTitle = "milliseconds"};
    Table fits{{"Run", "Words", "R² alone", "R² with", "ms per bit"}};
    std::vector<int> colours;
    std::set<size_t> counts;
    for (const auto& [run, found, failure, unknown] : attempts) {
        if (!found) return timesCard_->showMessage(qString(run.name + ": " + failure), "error");
        const ReadingTimeFit& fit = found->fit.value();
        CurveData::Series& series = curves.series.emplace_back(
            CurveData::Series{qString(run.name), theme().runColour(run.colour), {}, CurveData::Style::Dotted});
        for (const auto [bits, milliseconds] : fit.bins) series.points << QPointF(bits, milliseconds);
        fits.rows.push_back({run.name, Cell::integer(fit.used), Cell::real(fit.baselineRSquared, 3),
                             Cell::real(fit.rSquared, 3), Cell::real(fit.perBit, 2)});
        colours.push_back(run.colour);
        counts.insert(fit.used);
    }
    times_->setData(std::move(curves));
    times_->table = [attempts] { return wordsOfRuns(attempts); };
    fits_->setTable(std::move(fits), colours);
    fitsCard_->setNote(counts.size() > 1
                           ? "Each run leaves out the words that it does not know, so compare R² only within a row."
                           : "",
                       "warning");
}

}  // namespace lexiscope
