#include "views/pages/predict/rescore_panel.h"

#include <QFileDialog>
#include <QMenu>

#include "views/theme/theme.h"

namespace lexiscope {

RescorePanel::RescorePanel() {
    slider_->setAccessibleName("Weight of the language model");
    slider_->setRange(0, 50);
    weightValue_->setMinimumWidth(76);
    QPushButton* open = makeButton("Lists…");
    auto* menu = new QMenu(this);
    const auto report = [this](const char* key, const QString& path) {
        if (!path.isEmpty()) Q_EMIT chosen(key, path.toStdString());
    };
    menu->addAction("Open a file of id, score and text…", this,
                    [this, report] { report("nbest", QFileDialog::getOpenFileName(this, "Open n-best lists")); });
    menu->addAction("Open an ESPnet folder…", this,
                    [this, report] { report("nbest", QFileDialog::getExistingDirectory(this, "Open n-best lists")); });
    menu->addAction("Open references…", this,
                    [this, report] { report("references", QFileDialog::getOpenFileName(this, "Open references")); });
    for (const QString lists : builtinLists)
        menu->addAction("Model-written " + lists.section(':', 1), this, [report, lists] { report("nbest", lists); });
    menu->addAction("Use the typed candidates", this, [this] { Q_EMIT chosen("nbest", ""); });
    open->setMenu(menu);
    rankingCard_->lead({errorsCard_});
    rankingCard_->addAbove(wrapLayout(makeRow({weightValue_, slider_, open}, 12)));
    QHBoxLayout* row = makeRow({rankingCard_, errorsCard_}, 14);
    row->setStretch(0, 5);
    row->setStretch(1, 4);
    setLayout(row);
    connect(slider_, &QSlider::valueChanged, this, [this](int step) { Q_EMIT chosen("weight", step / 50.0); });
}

std::vector<std::string> RescorePanel::candidatesIn(const std::string& text) {
    if (trimmed(text).empty()) return {"a peace of land (-1.0)", "a piece of land (-1.5)", "a piece of lend (-1.2)"};
    const std::vector<std::string_view> pieces = split(text, '|');
    return {pieces.begin(), pieces.end()};
}

void RescorePanel::ask(const Prompt& prompt, const std::string& nbest, const std::string& references, double weight) {
    weight_ = weight;
    const QSignalBlocker quiet(slider_);
    slider_->setValue(qRound(50 * weight));
    weightValue_->setText(qString(fmt::format("weight {:.2f}", weight)));
    const Json inputs{prompt.key(), nbest, references};

    rankingCard_->load(
        inputs,
        [prompt, nbest, references](const Progress& progress) {
            NbestLists lists =
                nbest.empty() ? typedCandidates(candidatesIn(prompt.text)) : readNbest(nbest, references);
            return std::make_shared<const Rescoring>(*prompt.modelOf(prompt.runs.front()), std::move(lists), progress);
        },
        [this, run = prompt.runs.front()](std::shared_ptr<const Rescoring> rescoring) {
            rescoring_ = std::move(rescoring);
            run_ = run;
            showRanking();
        });
    if (rankingCard_->hasAnswered(inputs)) showRanking();
}

void RescorePanel::showRanking() {
    if (!rescoring_->hasReferences()) {
        errorsCard_->setCaption({});
        errorsCard_->showMessage("Open n-best lists with references to see errors against the weight.");
    }

    const bool one = rescoring_->input().lists.size() == 1;
    rankingCard_->setCaption(
        qString(fmt::format("{} · total = score + weight × ln P · {}", run_.name,
                            one ? "type candidates between “|” signs, each with its score in brackets"
                                : "each list's winner, and its place before")));
    rankingCard_->setNote(qString(join(rescoring_->input().warnings, " ")), "warning");
    ranking_->setTable(one ? rescoring_->ranking(0, weight_) : rescoring_->winners(weight_));
    if (!rescoring_->hasReferences()) return;

    errorsCard_->setCaption("Lower is better · a weight chosen here must be checked on other lists");
    errorsCard_->load(
        {reinterpret_cast<uintptr_t>(rescoring_.get()), weight_, theme().dark},
        [rescoring = rescoring_, weight = weight_](const Progress&) {
            return std::pair(rescoring->errorCurve(), rescoring->wordErrorRate(weight));
        },
        [this, rescoring = rescoring_,
         weight = weight_](const std::pair<std::vector<std::pair<double, double>>, double>& found) {
            CurveData curves{.xTitle = "weight of the language model", .yTitle = "% of words", .xAtLeast = 1};
            curves.series = {
                {"rescored", theme().runColour(run_.colour), {}},
                {"best in the lists", theme().muted, {{0, 100 * rescoring->oracleRate()}}, CurveData::Style::Level}};
            for (const auto& [x, rate] : found.first) curves.series[0].points << QPointF(x, 100 * rate);
            curves.notes = {{{weight, 100 * found.second}, qString(fmt::format("{:.2f}%", 100 * found.second))}};
            errors_->setData(std::move(curves));
            errors_->table = [rescoring] { return rescoring->errorTable(); };
        });
}

}  // namespace lexiscope
