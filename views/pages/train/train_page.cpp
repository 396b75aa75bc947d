#include "views/pages/train/train_page.h"

#include <QPointF>
#include <cmath>

#include "core/api/word_vectors.h"
#include "core/queries/compare/comparison.h"
#include "core/queries/words/watch.h"
#include "core/runs/command_line.h"
#include "core/runs/run_report.h"
#include "core/runs/run_tasks.h"
#include "core/store/metrics.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

CurveData lossCurves(const Curves& curves, const Run& run) {
    CurveData data{.xTitle = "epoch",
                   .yTitle = "loss (nats)",
                   .xAtLeast = run.summary.epoch / std::max(0.02, run.summary.fraction)};
    const auto has = [&](const std::string& metric) { return curves.contains(curveOf(curves, metric)); };
    for (const auto& [metric, label] : {std::pair{"train/loss", "training"},
                                        {"valid/loss", "validation"},
                                        {"valid/masked_loss", "masked tokens"},
                                        {"valid/next_sentence_loss", "next sentence"},
                                        {"valid/forward_perplexity", "forward"},
                                        {"valid/backward_perplexity", "backward"}}) {
        // If the validation loss is recorded for each objective or each direction, plot those in place of the total.
        if ((has("valid/masked_loss") || has("valid/forward_perplexity")) && std::string_view(metric) == "valid/loss")
            continue;
        const auto nats = [perplexity = std::string_view(metric).ends_with("perplexity")](double value) {
            return perplexity ? std::log(value) : value;
        };
        if (!has(metric)) continue;
        const std::string drawn = curveOf(curves, metric);
        CurveData::Series series{
            qString(fmt::format("{}{} {:.3g}", label, drawn != metric ? " sample" : "",
                                nats(curves.at(drawn).back().value))),
            theme().runColour(run.colour),
            {},
            std::string_view(metric).starts_with("train/") ? CurveData::Style::Dashed : CurveData::Style::Line};
        for (const MetricPoint& point : curves.at(drawn))
            series.points << QPointF(point.position.epoch, nats(point.value));
        data.series.push_back(std::move(series));
    }
    return data;
}

/// Returns what the whole validation text scored if the curve is from a sample, or else an empty string.
std::string wholeTextRemark(const Curves& curves) {
    if (curveOf(curves, "valid/loss") == "valid/loss") return {};
    if (!curves.contains("valid/loss") || !curves.contains("valid/perplexity"))
        return "The whole validation text is scored when the run finishes.";
    return fmt::format("On the whole validation text, the best snapshot has loss {:.3f} and perplexity {}.",
                       curves.at("valid/loss").back().value,
                       Cell::significant(curves.at("valid/perplexity").back().value, 4).text);
}

/// Returns the scores that the curves do not show, followed by the run's warnings.
QString remarksOn(const Curves& curves, const Run& run) {
    std::vector<std::string> lines;
    if (std::string remark = wholeTextRemark(curves); !remark.empty()) lines.push_back(std::move(remark));
    for (const char* role : {"valid/", "test/"}) {
        for (const char* name : {"bleu", "f1", "pearson", "accuracy"}) {
            const std::string metric = std::string(role) + name;
            if (!learnsTask(run) || !curves.contains(metric)) continue;
            lines.push_back(
                fmt::format("{}: {}.", metricTitle(metric), Cell::significant(curves.at(metric).back().value, 3).text));
            break;
        }
    }
    lines.insert(lines.end(), run.warnings.begin(), run.warnings.end());
    return qString(join(lines, " "));
}

/// Returns the text that replaces the loss curve of a count-based model.
QString countedSummary(const Curves& curves, const Run& run) {
    std::vector<std::string> lines{"A count-based model takes no gradient steps, so it has no curve."};
    for (const char* metric : {"valid/perplexity", "test/perplexity"}) {
        if (curves.contains(metric))
            lines.push_back(
                fmt::format("{}: {}", metricTitle(metric), Cell::real(curves.at(metric).back().value, 1).text));
    }
    lines.insert(lines.end(), run.warnings.begin(), run.warnings.end());
    return qString(join(lines, "\n"));
}

}  // namespace

TrainPage::TrainPage(Session& session) : Page(session, "train", "Train", "What does a model learn, epoch by epoch?") {
    watchedCard_->setCaption("Each word's three nearest at every snapshot · epoch 0 is untrained");
    watchedCard_->addAbove(fieldForText("Words to watch", "Words to watch, separated by commas", ""));
    setFocusProxy(nullptr);

    setLayout(sharedRow({newRun_, wrapLayout(makeColumn({{progress_, 5}, {runs_, 4}}, 12))}, {2, 3}));
    connect(newRun_, &NewRunCard::edited, this, &TrainPage::showRequest);
    connect(newRun_, &NewRunCard::queued, this, [this](const std::vector<std::string>& ids) {
        // With no run chosen, the page follows a sweep from one run to the next.
        edit([&](ViewState& view) { view.runs = ids.size() == 1 ? ids : std::vector<std::string>(); });
    });
    connect(runs_, &RunsCard::picked, this, &TrainPage::pickRun);
    connect(runs_, &RunsCard::duplicateWanted, this, &TrainPage::duplicate);
}

const Run* TrainPage::training() const {
    const auto found = std::ranges::find(session().runs(), Status::Running, &Run::status);
    return found != session().runs().end() ? &*found : nullptr;
}

void TrainPage::showRequest(const RunRequest& request) {
    edit([&, watched = choice<std::string>("watch", "loss")](ViewState& view) {
        view.choices = requestChoices(request);
        view.choices["watch"] = watched;
    });
}

std::vector<Run> TrainPage::shownRuns() const {
    std::vector<Run> runs = Page::shownRuns();
    if (runs.empty() && training() != nullptr) runs = {*training()};
    const auto begun =
        std::ranges::find_if(session().runs(), [](const Run& run) { return run.status != Status::Queued; });
    if (runs.empty() && !session().runs().empty())
        runs = {begun != session().runs().end() ? *begun : session().runs().front()};
    runs.resize(std::min<size_t>(1, runs.size()));
    return runs;
}

void TrainPage::pickRun(const std::string& id) {
    edit([&](ViewState& view) { view.runs = {id}; });
}

void TrainPage::duplicate(const Run& run) {
    RunRequest request = duplicateRequest(run);
    for (auto& [role, source] : request.sources) source = listedSource(session(), run.corpora.at(role));
    showRequest(request);
    Q_EMIT session().notice(
        qString(fmt::format("The form now has the settings of {}. Change any, then train.", inQuotes(run.name))));
}

void TrainPage::refresh() {
    newRun_->showRequest(requestFromChoices(state().choices));
    const std::vector<Run> shown = shownRuns();
    runs_->showRuns(shown.empty() ? std::nullopt : std::optional(shown.front()));
    if (shown.empty()) {
        lossCard_->setCaption({});
        lossCard_->showMessage("Press Train, and the loss is drawn here as it falls.");
        watchedCard_->showMessage("Neighbours appear here after each epoch.");
    } else {
        // A run that is still waiting has nothing to show, so the one that it waits for takes its place.
        const Run& followed =
            shown.front().status == Status::Queued && training() != nullptr ? *training() : shown.front();
        showLoss(followed);
        showWatched(followed);
    }
    progress_->showChosen();
}

void TrainPage::showLoss(const Run& run) {
    std::string caption = run.name + " · " + runHeadline(run);
    if (run.summary.tokensPerSecond > 0)
        caption += fmt::format(" · {} tokens a second", withCommas(std::llround(run.summary.tokensPerSecond)));
    lossCard_->setCaption(qString(caption));
    if (run.corpora.empty()) return lossCard_->showMessage("This model was trained elsewhere, so it has no curve.");
    if (run.summary.epoch == 0 && run.message.empty()) return lossCard_->showMessage(noCurveMessage(run));
    if (run.summary.epoch == 0) return lossCard_->showMessage(qString(run.message), "error");
    lossCard_->load(
        {run.id, run.colour, run.summary.seconds, statusName(run.status), theme().dark},
        [folder = session().folder(), id = run.id](const Progress&) {
            Workspace workspace(folder);
            return loadMetrics(workspace, id);
        },
        [this, run](const Curves& curves) {
            if (!curves.contains("train/loss")) return lossCard_->showMessage(countedSummary(curves, run));
            lossCard_->setCommands({commandLine(session().folder(), "curves", {shortId(run)})});
            loss_->setData(lossCurves(curves, run));
            loss_->table = [curves] { return metricsTable(curves); };
            const bool interrupted = run.status == Status::Interrupted;
            if (!interrupted && run.message.empty()) return lossCard_->setNote(remarksOn(curves, run));
            lossCard_->setNote(qString(interrupted ? (run.message.empty() ? "The trainer was killed." : run.message) +
                                                         " Resume goes on from its last snapshot."
                                                   : run.message),
                               "error");
        });
}

void TrainPage::showWatched(const Run& run) {
    watchedCard_->setVisible(hasCapability(run, WordVectors::capability));
    if (isExplicitlyHidden(watchedCard_)) return;
    if (run.weights.empty()) return watchedCard_->showMessage("This run has no vectors yet.");
    watchedCard_->ask<WordWatch>(inquiry().request(unlessBlank(state().text)),
                                 [this](const Answer<WordWatch>& found) { watched_->setTable(found->table); });
}

std::vector<std::string> TrainPage::commands() const {
    return {trainCommand(session().folder(), isOnShow() ? newRun_->request() : requestFromChoices(state().choices))};
}

}  // namespace lexiscope
