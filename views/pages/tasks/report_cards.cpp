#include "views/pages/tasks/report_cards.h"

#include <QPointF>

#include "core/runs/sweep.h"
#include "views/theme/theme.h"

namespace lexiscope {

ReportCard::ReportCard(Session& session, const QString& title, CurvePlot* figure)
    : QueryCard(title, figure), plot(figure), action(new BackgroundAction(session)), session_(session) {}

void ReportCard::showReport(const Inquiry& inquiry) {
    const Run& run = subject = inquiry.runs.front();
    if (!tunesBase(run))
        return showMessage("This model was fine-tuned elsewhere, so there is nothing to compare it with.");
    CardRequest request = inquiry.request();
    for (const Run& other : session_.runs()) {
        if (other.model == run.model)
            request.revision.push_back(
                {other.id, statusName(other.status), static_cast<int>(other.summary.fraction * 16)});
    }
    ask<TuningReport>(request, [this](const Answer<TuningReport>& report) { present(*report); });
}

void ReportCard::enqueue(Requests requests) {
    action->start(
        [requests = std::move(requests), run = subject](Workspace& workspace, const Progress& progress) {
            double seconds = 0;
            for (const Run& added : addRuns(workspace, requests(workspace, run), Status::Queued, progress))
                seconds += added.summary.secondsLeft;
            return seconds;
        },
        [this](double seconds) {
            action->say(qString("Queued. This will take about " + formatSeconds(seconds) + '.'));
        });
}

PretrainingCard::PretrainingCard(Session& session, QLineEdit* counts, QLineEdit* seeds)
    : ReportCard(session, "What pretraining bought") {
    const auto typed = [](QLineEdit* field) {
        return (field->text().trimmed().isEmpty() ? field->placeholderText() : field->text()).toStdString();
    };
    QPushButton* compare = makeButton("Compare from scratch, frozen and fine-tuned", "primary", [=, this] {
        enqueue([sizes = typed(counts), many = typed(seeds)](Workspace& workspace, const Run& run) {
            return pretrainingStudy(workspace, run, sizes, seedsOption().parse(many));
        });
    });
    counts->setMaximumWidth(180);
    seeds->setMaximumWidth(60);
    addBelow(wrapLayout(makeFlow(
        {compare, makeLabel("Labels", "caption"), counts, makeLabel("Seeds", "caption"), seeds, nullptr}, 10)));
    addBelow(action);
}

void PretrainingCard::present(const TuningReport& report) {
    const std::string toCome = report.pending > 0 ? fmt::format(" · {} to come", countOf(report.pending, "run")) : "";
    if (report.rows.empty()) return showMessage(qString("No run of this task has been scored yet" + toCome + '.'));
    CurveData curves{.xTitle = "labels",
                     .yTitle = qString((report.role == "test" ? "test " : "validation ") + report.metric),
                     .logX = true};
    const auto add = [&](const char* name, const QColor& colour, CurveData::Style style, const auto& scoreOf) {
        CurveData::Series series{name, colour, {}, style};
        CurveData::Band band{colour};
        for (const auto& [labels, row] : report.rows) {
            const Spread score = scoreOf(row);
            if (std::isnan(score.mean)) continue;
            const auto x = static_cast<double>(labels);
            series.points << QPointF(x, score.mean);
            if (!(score.range() >= 0)) continue;
            band.lower << QPointF(x, score.least);
            band.upper << QPointF(x, score.most);
        }
        if (series.points.size() == 1 && style == CurveData::Style::Reference) series.style = CurveData::Style::Level;
        if (!series.points.empty()) curves.series.push_back(std::move(series));
        if (!band.lower.empty()) curves.bands.push_back(std::move(band));
    };
    using Row = TuningReport::Row;
    for (size_t regime = 0; regime < TuningReport::regimeNames.size(); ++regime)
        add(TuningReport::regimeNames[regime], theme().runColour(static_cast<int>(2 - regime)),
            CurveData::Style::Dotted, [regime](const Row& row) { return row.scores[regime]; });
    add("TF-IDF", theme().text, CurveData::Style::Reference, [](const Row& row) { return Spread{row.tfIdf}; });
    add("majority", theme().muted, CurveData::Style::Reference, [](const Row& row) { return Spread{row.majority}; });
    plot->setData(std::move(curves));
    plot->table = [table = report.table()] { return table; };
    setCaption(
        qString("The mean and range over seeds · runs with equally many labels train on the same ones" + toCome));
    setNote(qString(report.finding()));
}

ForgettingCard::ForgettingCard(Session& session)
    : ReportCard(session, "Forgetting"), other_(makeButton("Train it the other way", "link", [this] {
          enqueue([](Workspace&, const Run& run) { return std::vector{oppositeMethods(run)}; });
      })) {
    addBelow(wrapLayout(makeFlow({other_, nullptr})));
    addBelow(action);
    other_->hide();
}

void ForgettingCard::present(const TuningReport& report) {
    other_->setVisible(report.forgetting.size() == 1);
    if (report.forgetting.empty())
        return showMessage(
            "This needs a base that predicts the next word, and a text like the one that it was pretrained on. An "
            "imported GPT comes without one.");
    other_->setText(report.forgetting.front().methods.starts_with("all") ? "Train it without ULMFiT's methods"
                                                                         : "Train it with ULMFiT's methods");
    other_->setAccessibleName(other_->text());
    CurveData curves{.xTitle = "epoch", .yTitle = "perplexity", .logY = true};
    for (const auto& [run, methods, perplexity] : report.forgetting) {
        CurveData::Series& series = curves.series.emplace_back(
            CurveData::Series{qString(methods), theme().runColour(run.colour), {}, CurveData::Style::Dotted});
        for (const MetricPoint& point : perplexity) series.points << QPointF(point.position.epoch, point.value);
    }
    plot->setData(std::move(curves));
    plot->table = [table = report.forgettingTable()] { return table; };
    setCaption(
        "On the base's held-out text · methods: discriminative fine-tuning, slanted triangle, gradual unfreezing");
}

}  // namespace lexiscope
