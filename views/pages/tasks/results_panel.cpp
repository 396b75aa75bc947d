#include "views/pages/tasks/results_panel.h"

#include <QPoint>
#include <QPointF>

#include "core/queries/tasks/mistakes.h"
#include "core/runs/command_line.h"
#include "core/runs/run_report.h"
#include "core/runs/seeds.h"
#include "views/pages/page.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr size_t examplesShown = 500;

std::vector<CurveData> tuningCurves(const Curves& curves, const Run& run) {
    using enum CurveData::Style;
    const double epochs = run.summary.epoch / std::max(0.02, run.summary.fraction);
    const std::string metric = mainMetric(curves);
    std::vector<CurveData> plots{
        {.xTitle = "epoch", .yTitle = "loss", .xAtLeast = epochs},
        {.xTitle = "epoch", .yTitle = qString(metric == "f1" ? "F1" : metric), .xAtLeast = epochs}};
    const auto add = [&](CurveData& plot, const std::string& name, const char* label, CurveData::Style style) {
        if (!curves.contains(name)) return;
        CurveData::Series& series = plot.series.emplace_back(
            CurveData::Series{label, style == Level ? theme().muted : theme().runColour(run.colour), {}, style});
        for (const MetricPoint& point : curves.at(name)) series.points << QPointF(point.position.epoch, point.value);
        if (style == Level) series.points.resize(1);
    };
    add(plots[0], "train/loss", "training", Dashed);
    add(plots[0], "valid/loss", "validation", Line);
    add(plots[1], "valid/" + metric, "validation", Dotted);
    add(plots[1], "valid/control/tfidf", "TF-IDF", Level);
    add(plots[1], "valid/control/baseline", "majority", Level);
    if (plots[1].series.empty()) plots.pop_back();
    return plots;
}

QString lossCaption(const Curves& curves, const Run& run) {
    std::string caption = runHeadline(run);
    if (const std::string metric = mainMetric(curves); curves.contains("test/" + metric))
        caption += " · test " + formatScore(metric, curves.at("test/" + metric).back().value);
    if (run.settings.value("lm-tuning", 0.0) > 0 && run.settings.value("freeze", 0) >= 0)
        caption +=
            fmt::format(" · the first {:g}% predicts words, not labels", 100 * run.settings.value("lm-tuning", 0.0));
    return qString(caption);
}

}  // namespace

ResultsPanel::ResultsPanel() {
    setLayout(makeColumn(
        {{sharedRow({curvesCard_, confusionCard_}, {3, 2}), 1}, {sharedRow({examplesCard_, classesCard_}, {3, 2}), 1}},
        12));
    confusion_->setAccessibleName("Confusion matrix");
    classes_->setAccessibleName("Classes");
    examplesCard_->addBelow(back_);
    examplesCard_->lead({confusionCard_, classesCard_});
    back_->hide();
    connect(confusion_, &HeatMap::picked, this, [this](int truth, int predicted) {
        Q_EMIT chosen({{"cell", Json::array({diagnosis_->classes()[truth], diagnosis_->classes()[predicted]})}});
    });
}

void ResultsPanel::ask(const Inquiry& inquiry) {
    const Run& run = inquiry.runs.front();
    const std::string source = inquiry.choice("task");
    showCurves(run, inquiry.cache->workspace());
    if (run.weights.empty() || (!run.corpora.empty() && run.summary.epoch == 0))
        return examplesCard_->showMessage("Its first predictions are on their way.");
    if (run.corpora.empty() && source.empty()) {
        return examplesCard_->showMessage(
            "Choose, above, the examples on which to score this model. The Data page adds your own.");
    }
    CardRequest request = inquiry.request({}, {{"task", source}, {"k", examplesShown}});
    if (const std::string names = inquiry.choice("label-names"); !names.empty()) request.given["label-names"] = names;
    const Words cell = inquiry.choice("cell", Words());
    examplesCard_->ask<Mistakes>(
        request,
        [this, cell](const Answer<Mistakes>& found) {
            diagnosis_ = {found, &found->diagnosis};
            examplesCard_->setNote(qString(join(found->warnings, " ")), "warning");
            showClasses();
            showExamples(cell.size() == 2 ? std::optional(Diagnosis::ConfusionCell(cell[0], cell[1])) : std::nullopt);
        },
        cell);
}

void ResultsPanel::showCurves(const Run& run, const Path& workspace) {
    if (run.corpora.empty())
        return curvesCard_->showMessage("This model was fine-tuned elsewhere, so it has no curve.");
    if (run.summary.epoch == 0) {
        curvesCard_->setCaption(qString(runHeadline(run)));
        return run.message.empty() ? curvesCard_->showMessage(noCurveMessage(run))
                                   : curvesCard_->showMessage(qString(run.message), "error");
    }
    curvesCard_->load(
        {run.id, run.colour, run.summary.seconds, statusName(run.status), theme().dark},
        [workspace, id = run.id](const Progress&) {
            Workspace opened(workspace);
            return loadMetrics(opened, id);
        },
        [this, run, workspace](const Curves& curves) {
            curvesCard_->setCommands({commandLine(workspace, "curves", {shortId(run)})});
            curves_->setPanels(tuningCurves(curves, run));
            curves_->table = [curves] { return metricsTable(curves); };
            curvesCard_->setCaption(lossCaption(curves, run));
            curvesCard_->setNote(qString(run.message.empty() ? join(run.warnings, " ") : run.message),
                                 run.message.empty() ? "warning" : "error");
        });
}

void ResultsPanel::showClasses() {
    const WordList& classes = diagnosis_->classes();
    for (Card* card : {confusionCard_, classesCard_}) card->setVisible(classes.size() > 0);
    if (classes.size() == 0) return;
    for (Card* card : {confusionCard_, classesCard_}) card->showFigure();
    confusionCard_->setCaption("Rows are true and columns predicted · pick a cell");
    confusion_->table = [diagnosis = diagnosis_] { return diagnosis->confusionTable(); };
    classes_->setTable(diagnosis_->classTable());
}

void ResultsPanel::showExamples(std::optional<Diagnosis::ConfusionCell> cell) {
    const WordList& classes = diagnosis_->classes();
    const auto truth = cell ? classes.find(cell->first) : std::nullopt;
    const auto predicted = cell ? classes.find(cell->second) : std::nullopt;
    if (!truth || !predicted) cell.reset();
    if (cell) examplesCard_->setDisplayed({{"true", cell->first}, {"guessed", cell->second}});
    HeatData heat{.decimals = 0};
    for (size_t row = 0; row < classes.size(); ++row) {
        heat.rows << qString(classes[row]);
        for (size_t column = 0; column < classes.size(); ++column)
            heat.values.push_back(static_cast<float>(diagnosis_->count(row, column)));
    }
    heat.columns = heat.rows;
    heat.high = heat.values.empty() ? 1 : std::ranges::max(heat.values);
    confusion_->setData(std::move(heat), truth && predicted ? std::optional(QPoint(static_cast<int>(*predicted),
                                                                                   static_cast<int>(*truth)))
                                                            : std::nullopt);

    const TaskScore& score = diagnosis_->score;
    examples_->setTable(diagnosis_->exampleTable(cell, examplesShown));
    examplesCard_->setTitle(
        qString(!cell ? "Worst mistakes"
                : cell->first == cell->second
                    ? inQuotes(cell->first) + " predicted correctly"
                    : fmt::format("{} predicted as {}", inQuotes(cell->first), inQuotes(cell->second))));
    examplesCard_->setCaption(
        qString(fmt::format("{} {} on {} of {} · the {} first", scoreTitle(score.metric()),
                            formatScore(score.metric(), score.value()), countOf(score.examples, "example"),
                            diagnosis_->taskName(), score.metric() == "pearson" ? "farthest" : "most confident")));
    back_->setVisible(cell.has_value());
}

}  // namespace lexiscope
