#include "views/pages/predict/rescore_panel.h"

#include <QFileDialog>
#include <QMenu>
#include <QPointF>
#include <QSignalBlocker>

#include "views/pages/predict/alpha.h"
#include "views/theme/theme.h"

namespace lexiscope {

RescorePanel::RescorePanel() {
    weightValue_->setMinimumWidth(76);
    QPushButton* open = makeButton("Lists…");
    auto* menu = new QMenu(this);
    const auto report = [this](const char* key, const QString& path) {
        if (!path.isEmpty())
            Q_EMIT chosen(key == std::string("nbest") ? Json{{key, path.toStdString()}, {"references", nullptr}}
                                                      : Json{{key, path.toStdString()}});
    };
    menu->addAction("Open a file of id, score and text…", this,
                    [this, report] { report("nbest", QFileDialog::getOpenFileName(this, "Open n-best lists")); });
    menu->addAction("Open an ESPnet folder…", this,
                    [this, report] { report("nbest", QFileDialog::getExistingDirectory(this, "Open n-best lists")); });
    menu->addAction("Open references…", this,
                    [this, report] { report("references", QFileDialog::getOpenFileName(this, "Open references")); });
    for (const QString lists : builtinLists)
        menu->addAction("Model-written " + lists.section(':', 1), this, [report, lists] { report("nbest", lists); });
    menu->addAction("Use the typed candidates", this, [this] {
        Q_EMIT chosen({{"nbest", nullptr}, {"references", nullptr}});
    });
    open->setMenu(menu);
    rankingCard_->lead({errorsCard_});
    rankingCard_->addAbove(wrapLayout(makeFlow({weightValue_, slider_, open}, 12)));
    setLayout(makeRow({{rankingCard_, 5}, {errorsCard_, 4}}, 14));
}

std::vector<std::string> RescorePanel::candidatesIn(const std::string& text) {
    if (trimmed(text).empty()) return {"a peace of land (-1.0)", "a piece of land (-1.5)", "a piece of lend (-1.2)"};
    const std::vector<std::string_view> pieces = split(text, '|');
    return {pieces.begin(), pieces.end()};
}

void RescorePanel::ask(const Inquiry& inquiry) {
    const double weight = inquiry.choice("weight", 0.5);
    const QSignalBlocker quiet(slider_);
    slider_->setValue(qRound(50 * weight));
    weightValue_->setText(qString(fmt::format("weight {:.2f}", weight)));
    const Run& run = inquiry.runs.front();
    const std::string nbest = inquiry.choice("nbest");
    CardRequest request = requestWithAlpha(inquiry, run, {{"weight", weight}});
    request.arguments = nbest.empty() ? candidatesIn(inquiry.text) : Words();
    if (!nbest.empty()) request.given.update({{"nbest", nbest}, {"references", inquiry.choice("references")}});
    rankingCard_->ask<Rescoring>(request,
                                 [this, run, weight](const Answer<Rescoring>& found) { present(found, run, weight); });
}

void RescorePanel::present(const Answer<Rescoring>& rescoring, const Run& run, double weight) {
    rankingCard_->setCaption(qString(fmt::format(
        "{} · total = score + weight × {} · {}", run.name, rescoring->isPseudo() ? "pseudo-log-likelihood" : "ln P",
        rescoring->input().lists.size() == 1 ? "type candidates between “|” signs, each with its score in brackets"
                                             : "each list's winner, and its rank before")));
    rankingCard_->setNote(qString(join(rescoring->input().warnings, " ")), "warning");
    ranking_->setTable(rescoring->results(weight));
    errorsCard_->setCaption(
        rescoring->hasReferences() ? "Lower is better · a weight chosen here must be checked on other lists" : "");
    if (!rescoring->hasReferences())
        return errorsCard_->showMessage("Open n-best lists with references to see errors against the weight.");
    using Rates = std::pair<std::vector<std::pair<double, double>>, double>;
    errorsCard_->load(
        {rankingCard_->commands(), run.weights, run.colour, theme().dark},
        [=](const Progress&) { return Rates(rescoring->errorCurve(), rescoring->wordErrorRate(weight)); },
        [this, rescoring, weight, colour = run.colour](const Rates& found) {
            CurveData curves{.xTitle = "weight of the language model", .yTitle = "% of words", .xAtLeast = 1};
            curves.series = {
                {"rescored", theme().runColour(colour), {}},
                {"best in the lists", theme().muted, {{0, 100 * rescoring->oracleRate()}}, CurveData::Style::Level}};
            for (const auto& [x, rate] : found.first) curves.series[0].points << QPointF(x, 100 * rate);
            curves.notes = {{{weight, 100 * found.second}, qString(fmt::format("{:.2f}%", 100 * found.second))}};
            errors_->setData(std::move(curves));
            errors_->table = [rescoring] { return rescoring->errorTable(); };
        });
}

}  // namespace lexiscope
