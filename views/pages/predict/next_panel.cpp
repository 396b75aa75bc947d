#include "views/pages/predict/next_panel.h"

#include <QGridLayout>
#include <QSignalBlocker>
#include <cmath>
#include <set>

#include "core/api/masked_lm.h"
#include "core/eval/masked_scores.h"
#include "core/eval/perplexity.h"
#include "core/queries/language/explain.h"
#include "core/store/run_groups.h"
#include "views/pages/predict/alpha.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

TokenRow surprisalRow(const Run& run, const ScoredText& scored) {
    const std::string summary = !scored.total.problem.empty() ? scored.total.problem
                                : scored.total.tokens == 0    ? "nothing to score yet"
                                : scored.total.pseudo
                                    ? "from both sides, pseudo-perplexity " + Cell::real(scored.total.value(), 1).text
                                : scored.total.normalised ? "perplexity " + Cell::real(scored.total.value(), 1).text
                                                          : "scores, so no perplexity";
    TokenRow row{qString(run.name + " · " + summary), {}};
    for (size_t i = 0; i < scored.written.size(); ++i) {
        const double bits = 0 - std::log2(scored.probabilities[i]);
        const bool given = i + scored.total.tokens < scored.written.size();
        row.tiles.push_back(
            {scored.written[i],
             qString(given ? "given" : (scored.isUnknown(i) ? "new word, " : "") + Cell::real(bits, 1).text),
             run.colour, std::isnan(bits) ? 0 : bits / 16});
    }
    return row;
}

}  // namespace

NextPanel::NextPanel() {
    nextCard_->addBelow(alpha_);
    for (Card* card : {nextCard_, surprisalCard_, stepsCard_})
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(columns_);
    const auto focus = [this](size_t run, int token, const std::string& word) {
        Q_EMIT chosen({{"focus", {{"run", run}, {"token", token}, {"word", word}}}});
    };
    connect(next_, &BarColumns::picked, this,
            [focus](const std::string& word, size_t column) { focus(column, -1, word); });
    connect(surprisal_, &TokenStrip::picked, this, [focus](size_t row, int tile) { focus(row, tile, {}); });
}

void NextPanel::ask(const Inquiry& inquiry) {
    const std::vector<Run>& runs = inquiry.runs;
    const auto counts = [](const Run& run) { return signatureOf<Explanation>().accepts(run); };
    Json focus = inquiry.choice("focus", Json());
    auto explained = valueOr<size_t>(focus, "run", 0);
    if (explained >= runs.size() || !counts(runs[explained])) {
        explained = std::ranges::find_if(runs, counts) - runs.begin();
        focus = {};
    }
    const bool explains = explained < runs.size();
    const int token = std::max(-1, valueOr(focus, "token", -1));
    const QString invitation = explains ? " · click one for its arithmetic" : "";
    const bool masks =
        std::ranges::any_of(runs, [](const Run& run) { return hasCapability(run, MaskedLm::capability); });
    nextCard_->setCaption(QString(hasMask(inquiry.text) ? "The likeliest tokens at the first [MASK]"
                                  : masks               ? "The likeliest tokens after the text, or at a [MASK]"
                                                        : "The likeliest tokens after the text") +
                          invitation);
    surprisalCard_->setCaption("Bits of surprise for each token, −log₂ p" + invitation);
    stepsCard_->setVisible(explains);
    columns_->setStretch(0, 2 + static_cast<int>(std::min<size_t>(runs.size(), 4)));
    columns_->setStretch(1, 5);
    // One run's tokens have the card to themselves, and can be large.
    surprisal_->setZoom(runs.size() == 1 && !theme().presenting() ? 1.4 : 1);
    showAlpha(*alpha_, inquiry);

    std::vector<CardRequest> requests;
    requests.reserve(runs.size());
    for (const Run& run : runs) requests.push_back(requestWithAlpha(inquiry, run, {{"k", 30}, {"prefix", true}}));
    nextCard_->askEach<NextTokens>(
        requests, [this, masked = hasMask(inquiry.text)](const auto& attempts) { showNext(attempts, masked); });
    if (trimmed(inquiry.text).empty()) {
        surprisalCard_->showMessage("Type a sentence to see the surprisal of each token.");
    } else {
        const TokenStrip::Index tile(token, explains ? static_cast<int>(explained) : 0);
        surprisalCard_->askEach<TextScore>(
            requests, [this, tile](const auto& attempts) { showSurprisal(attempts, tile); }, {token, explained});
    }
    if (!explains) return;
    stepsCard_->ask<Explanation>(
        requestWithAlpha(inquiry, runs[explained],
                         {{"position", token + 1}, {"word", valueOr<std::string>(focus, "word", "")}}),
        [this, name = runs[explained].name](const Answer<Explanation>& found) {
            showArithmetic(*stepsCard_, *steps_,
                           visibleToken(probabilityName(found->word, found->history)) + " in " + qString(name),
                           found->arithmetic);
        });
}

void NextPanel::showNext(const std::vector<Attempt<NextTokens>>& attempts, bool typedMask) {
    std::vector<BarColumn> columns;
    Table table{{"Run", "Token", "Probability"}};
    const Words titles = titlesOf(attempts);
    for (const auto& [run, found, failure, unknown] : attempts) {
        BarColumn& column = columns.emplace_back(
            BarColumn{.title = qString(titles[columns.size()]), .colour = run.colour, .problem = qString(failure)});
        if (!found) continue;
        column.subtitle = qString(found->reach.empty() ? (typedMask ? "fills the first [MASK]" : "fills “… [MASK].”")
                                  : !found->normalised ? "scores, not probabilities"
                                  : typedMask          ? "sees only earlier words"
                                                       : "sees " + found->reach);
        if (found->unseen) column.footer = qString(formatPercent(found->unseen) + " to unseen n-grams");
        for (const auto& [token, probability] : found->tokens) {
            column.bars.push_back({token, probability, {}, column.bars.empty()});
            table.rows.push_back({run.name, token, Cell::significant(probability, 4)});
        }
    }
    next_->setColumns(columns);
    next_->table = [table] { return table; };
}

void NextPanel::showSurprisal(const std::vector<Attempt<TextScore>>& attempts, TokenStrip::Index focus) {
    std::vector<TokenRow> rows;
    Table table{{"Run", "Token", "Probability", "log10", "Bits"}};
    std::set<uint64_t> vocabularies;
    for (const auto& [run, found, failure, unknown] : attempts) {
        rows.push_back(found ? surprisalRow(run, found->scored) : TokenRow{qString(run.name + " · " + failure)});
        if (!found) continue;
        vocabularies.insert(found->fingerprint);
        table.append(run.name, found->scored.table());
    }
    surprisal_->setRows(rows, focus);
    surprisal_->table = [table] { return table; };
    surprisalCard_->setNote(
        vocabularies.size() > 1
            ? "These runs have different vocabularies or tokens, so their figures cannot be compared."
            : "",
        "warning");
}

}  // namespace lexiscope
