#include "views/pages/compare/compare_page.h"

#include "core/api/contextual.h"
#include "core/queries/compare/compare.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/compare/reach.h"
#include "core/queries/compare/scaling.h"
#include "core/queries/language/score.h"
#include "views/pages/compare/comparison_curves.h"

namespace lexiscope {
namespace {

bool scoresText(const Run& run) {
    return signatureOf<TextScore>().accepts(run);
}

}  // namespace

ComparePage::ComparePage(Session& session)
    : Page(session, "compare", "Compare", "Which model predicts unseen text best, and at what cost?") {
    test_->setMinimumContentsLength(19);
    test_->setToolTip("Do this once, after choosing among the runs by their validation figures");
    resultsCard_->setCaption("The best first · only the settings that differ · ± is half the range over seeds");
    resultsCard_->addToHeader(test_);
    body_ = wrapLayout(makeColumn({{curvesCard_, 5}, {sharedRow({resultsCard_, sentencesCard_}, {4, 3}), 3}}, 12));
    curveControls_ = wrapLayout(makeFlow({metric_, against_, scale_, smoothing_}, 6));
    setLayout(makeColumn({makeFlow({tab_, nullptr, curveControls_}),
                          {body_, 1},
                          {context_, 1},
                          {grammar_, 1},
                          {nearest_, 1},
                          {sts_, 1},
                          {lengths_, 1},
                          {scaling_, 1},
                          {costs_, 1},
                          {handedIn_, 1},
                          {empty_, 1}},
                         10));
    for (const Panel* panel : std::initializer_list<Panel*>{context_, grammar_, nearest_, sts_, scaling_, costs_})
        connect(panel, &Panel::chosen, this, &ComparePage::patch);
}

QComboBox* ComparePage::comboFor(const std::string& key, const QString& name) {
    QComboBox* combo = makeCombo(name, [this, key](const std::string& value) { choose(key, value); });
    combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    combo->setMinimumContentsLength(0);
    return combo;
}

bool ComparePage::fits(const Run& run) const {
    if (tab_->current() == "context") return signatureOf<ContextReport>().accepts(run) && !run.weights.empty();
    if (tab_->current() == "grammar") return scoresText(run) && !run.weights.empty();
    if (comparesSentences())
        return signatureOf<NearestSentences>().accepts(run) && !run.weights.empty() && !run.isCompanion();
    if (tab_->current() == "lengths") return !sequenceTaskOf(run, session().corpora()).empty();
    if (tab_->current() == "scaling") return suitsScaling(run);
    if (run.isCompanion() && readsFrozenBase(run)) return false;
    return tab_->current() == "curves" && (!run.corpora.empty() || scoresText(run));
}

std::vector<Run> ComparePage::shownRuns() const {
    std::vector<Run> runs = Page::shownRuns();
    if (runs.empty() && comparesSentences()) {
        const std::vector<Run> fitting = fittingRuns();
        for (const bool contextual : {true, false}) {
            const auto newest = std::ranges::find_if(
                fitting, [&](const Run& run) { return hasCapability(run, Contextual::capability) == contextual; });
            if (newest != fitting.end()) runs.push_back(*newest);
        }
        session().distinguish(runs);
    } else if (runs.empty() && tab_->current() == "scaling") {
        // The largest run stands for all smaller ones like it.
        if (const std::vector<Run> fitting = fittingRuns(); !fitting.empty())
            runs = {std::ranges::max(fitting, {}, [&](const Run& run) {
                return std::pair(run.corpora == fitting.front().corpora, run.summary.parameters);
            })};
    } else if (runs.empty()) {
        runs = fittingRuns();
        if (runs.empty()) return runs;
        std::erase_if(runs, [newest = runs.front(), anyKind = tab_->current() != "curves"](const Run& run) {
            if (newest.isStarter()) return !hasCapability(run, CausalLm::capability);
            return (!anyKind && run.model != newest.model) || run.corpora != newest.corpora;
        });
        runs.resize(std::min<size_t>(6, runs.size()));
        std::ranges::reverse(runs);
        session().distinguish(runs);
    }
    // Runs that differ only in their seed are plotted as one line, so the side bar gives them one colour.
    for (auto run = runs.begin(); run != runs.end() && tab_->current() == "curves"; ++run) {
        const auto first =
            std::find_if(runs.begin(), run, [&](const Run& other) { return differOnlyInSeed(other, *run); });
        run->colour = first->colour;
    }
    return runs;
}

void ComparePage::refresh() {
    const std::vector<Run> runs = shownRuns();
    const std::string tab = tab_->current();
    const bool bare = runs.empty() && (tab == "curves" || tab == "context" || tab == "grammar");
    empty_->setVisible(bare);
    for (QWidget* part : {curveControls_, body_}) part->setVisible(!bare && tab == "curves");
    context_->setVisible(!bare && tab == "context");
    grammar_->setVisible(!bare && tab == "grammar");
    nearest_->setVisible(tab == "nearest");
    sts_->setVisible(tab == "sts");
    lengths_->setVisible(tab == "lengths");
    scaling_->setVisible(tab == "scaling");
    costs_->setVisible(tab == "costs");
    handedIn_->setVisible(tab == "marks");
    answers_->showAnswers(session().answers());
    if (bare) return;
    if (tab == "marks") marks_->showMarks(inquiry());
    if (tab == "curves") refreshCurves(runs);
    if (tab == "context") context_->ask(inquiry());
    if (tab == "grammar") grammar_->ask(inquiry());
    if (tab == "nearest") nearest_->ask(inquiry());
    if (tab == "sts") sts_->ask(inquiry());
    if (tab == "lengths") lengths_->ask(inquiry());
    if (tab == "scaling") scaling_->ask(inquiry());
    if (tab == "costs") costs_->ask(inquiry());
}

void ComparePage::refreshCurves(const std::vector<Run>& runs) {
    const auto metric = choice<std::string>("metric", "");
    const auto test = choice<std::string>("test", "");
    std::vector<Option> texts = corpusOptions(session(), test);
    for (Option& option : texts) option.label.prepend("Test on ");
    texts.insert(texts.begin(), {"", "Score on a test text…"});
    showOptions(test_, texts, test);
    test_->setVisible(std::ranges::any_of(runs, scoresText));
    sentencesCard_->setVisible(std::ranges::any_of(
        runs, [](const Run& run) { return hasCapability(run, CausalLm::capability) && run.hasData(); }));

    showOptions(smoothing_, {{"raw", "Raw"}, {"smooth", "Smoothed"}}, choice<std::string>("smoothing", ""));
    CardRequest request = inquiry().requestAbout(runs, {}, {{"metric", metric}, {"points", true}});
    for (const Run& run : runs) request.revision.push_back(run.summary.seconds);
    curvesCard_->ask<Compare>(
        request,
        [this](const Answer<Compare>& found) {
            showCurves(found->comparison, found->caption);
            sentencesCard_->showPair(inquiry(), found->comparison);
        },
        {choice("against", Json()), choice("scale", Json()), smoothing_->currentIndex(), choice("pair", Json())});
    request.given = {{"metric", metric}, {"test", test}};
    resultsCard_->ask<Compare>(request, [this](const Answer<Compare>& compared) {
        Comparison comparison = compared->comparison;
        std::vector<int> colours;
        for (Comparison::Panel& panel : comparison.panels) {
            std::ranges::stable_sort(panel.groups, {}, [&](const Comparison::Group& group) {
                const double best = group.best(comparison.metric);
                return std::isnan(best) ? INFINITY : lowerIsBetter(comparison.metric) ? best : -best;
            });
            for (const Comparison::Group& group : panel.groups) colours.push_back(group.seeds.front().run.colour);
        }
        results_->setTable(comparison.table(), colours);
    });
}

void ComparePage::showCurves(const Comparison& comparison, const std::string& caption) {
    std::vector<Option> metrics;
    metrics.reserve(comparison.metrics.size());
    for (const std::string& metric : comparison.metrics) metrics.push_back({metric, qString(metricTitle(metric))});
    if (metrics.empty()) metrics.push_back({"", "No figures yet"});
    showOptions(metric_, metrics, comparison.metric);
    std::vector<Option> axes{{"epochs", "By epoch"}, {"tokens", "By tokens read"}, {"seconds", "By seconds"}};
    // A sweep is best seen against its setting, unless the user has asked for something else.
    if (const auto swept = comparison.sweptSetting()) axes.insert(axes.begin(), {"setting", qString("By " + *swept)});
    showOptions(against_, axes, choice<std::string>("against", ""));
    const std::string against = against_->currentData().toString().toStdString();
    // A score such as accuracy is bounded, and a logarithmic axis would crowd the good ones together.
    showOptions(scale_, {{"log", "Log"}, {"linear", "Linear"}},
                choice<std::string>("scale", lowerIsBetter(comparison.metric) ? "log" : "linear"));
    std::vector<CurveData> plots =
        comparisonCurves(comparison, {against, scale_->currentIndex() == 0, smoothing_->currentIndex() == 1});
    QStringList legend{lowerIsBetter(comparison.metric) ? "Lower is better" : "As recorded"};
    const bool sampled = against != "setting" && comparison.hasSampledCurve();
    if (sampled) legend << "curves: a sample of the text";
    for (const auto& [style, meaning] :
         {std::pair{CurveData::Style::Level,
                    against == "setting" ? "level line: a run outside the sweep" : "level line: measured once"},
          {CurveData::Style::Dashed, "dashed: training"},
          {CurveData::Style::Faint, "faint: each run's raw points"},
          {CurveData::Style::Dotted, sampled ? "dots: the whole text" : "each run's best value"}}) {
        const auto uses = [wanted = style](const CurveData& plot) {
            return std::ranges::count(plot.series, wanted, &CurveData::Series::style) > 0;
        };
        if (std::ranges::any_of(plots, uses)) legend << meaning;
    }
    if (std::ranges::any_of(plots, [](const CurveData& plot) { return !plot.bands.empty(); }))
        legend << "band: the range over seeds";
    if (against != "setting") legend << "labels: the best value, as in the table";
    curvesCard_->setTitle(qString(metricTitle(comparison.metric)));
    curvesCard_->setCaption(legend.join(" · "));
    curvesCard_->setExportNote(qString(caption));
    if (plots.empty() && std::ranges::any_of(shownRuns(), &Run::isActive))
        return curvesCard_->showMessage("These runs are in the queue. Their curves appear here as they train.");
    if (plots.empty())
        return curvesCard_->showMessage(
            "None of these runs has a curve of this figure. An imported model, or one trained without held-out text, "
            "can be scored on a test text below.");
    curvesCard_->setNote(qString(join(comparison.warnings(), " ")), "warning");
    curves_->setPanels(std::move(plots));
    curves_->table = [comparison] { return comparison.points(); };
}

}  // namespace lexiscope
