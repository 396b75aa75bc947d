#include "views/pages/compare/compare_page.h"

#include "core/queries/compare/compare.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/compare/reach.h"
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
    metric_->setMinimumContentsLength(18);
    against_->button(3)->setToolTip(
        "Plot each run's best value against the one numeric setting in which the runs differ");
    test_->setToolTip("Do this once, after choosing among the runs by their validation figures");
    resultsCard_->setCaption("Only the settings that differ · ± is half the range over seeds");
    resultsCard_->addBelow(test_);
    body_ = wrapLayout(makeColumn({{curvesCard_, 4}, {makeRow({{resultsCard_, 3}, {sentencesCard_, 2}}, 14), 3}}));
    curveControls_ = wrapLayout(makeRow({metric_, nullptr, against_, scale_, smoothing_}, 22));
    setLayout(makeColumn(
        {tab_, curveControls_, {body_, 1}, {context_, 1}, {lengths_, 1}, {costs_, 1}, {marks_, 1}, {empty_, 1}}, 12));
    for (const Panel* panel : std::initializer_list<Panel*>{context_, costs_})
        connect(panel, &Panel::chosen, this, &ComparePage::patch);
}

bool ComparePage::fits(const Run& run) const {
    if (tab_->current() == "context") return signatureOf<ContextReport>().accepts(run) && !run.weights.empty();
    if (tab_->current() == "lengths") return !sequenceTaskOf(run, session().corpora()).empty();
    if (run.isCompanion() && readsFrozenBase(run)) return false;
    return tab_->current() == "curves" && (!run.corpora.empty() || scoresText(run));
}

std::vector<Run> ComparePage::shownRuns() const {
    std::vector<Run> runs = Page::shownRuns();
    if (runs.empty()) {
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
    const bool bare = runs.empty() && (tab == "curves" || tab == "context");
    empty_->setVisible(bare);
    for (QWidget* part : {curveControls_, body_}) part->setVisible(!bare && tab == "curves");
    context_->setVisible(!bare && tab == "context");
    lengths_->setVisible(tab == "lengths");
    costs_->setVisible(tab == "costs");
    marks_->setVisible(tab == "marks");
    if (bare) return;
    if (tab == "marks") marks_->showMarks(inquiry());
    if (tab == "curves") refreshCurves(runs);
    if (tab == "context") context_->ask(inquiry());
    if (tab == "lengths") lengths_->ask(inquiry());
    if (tab == "costs") costs_->ask(inquiry());
}

void ComparePage::refreshCurves(const std::vector<Run>& runs) {
    const auto metric = choice<std::string>("metric", "");
    const auto test = choice<std::string>("test", "");
    std::vector<Option> texts = corpusOptions(session(), test);
    for (Option& option : texts) option.label.prepend("Test on ");
    texts.insert(texts.begin(), {"", "Score these runs on a test text…"});
    showOptions(test_, texts, test);
    test_->setVisible(std::ranges::any_of(runs, scoresText));
    sentencesCard_->setVisible(std::ranges::any_of(
        runs, [](const Run& run) { return hasCapability(run, CausalLm::capability) && run.hasData(); }));

    CardRequest request = inquiry().requestAbout(runs, {}, {{"metric", metric}, {"points", true}});
    for (const Run& run : runs) request.revision.push_back(run.summary.seconds);
    curvesCard_->ask<Compare>(request,
                              [this](const Answer<Compare>& found) {
                                  showCurves(found->comparison, found->caption);
                                  showDisagreements(found->comparison);
                              },
                              {choice("against", Json()), scale_->current(), smoothing_->current()});
    request.given = {{"metric", metric}, {"test", test}};
    resultsCard_->ask<Compare>(request, [this](const Answer<Compare>& compared) {
        const Comparison& comparison = compared->comparison;
        std::vector<int> colours;
        for (const Comparison::Panel& panel : comparison.panels) {
            for (const Comparison::Group& group : panel.groups) colours.push_back(group.seeds.front().run.colour);
        }
        results_->setTable(comparison.table(), colours);
    });
}

void ComparePage::showCurves(const Comparison& comparison, const std::string& caption) {
    std::vector<Option> metrics;
    metrics.reserve(comparison.metrics.size());
    for (const std::string& metric : comparison.metrics) metrics.push_back({metric, qString(metricTitle(metric))});
    showOptions(metric_, metrics, comparison.metric);
    const bool swept = comparison.sweptSetting().has_value();
    against_->button(3)->setEnabled(swept);
    // A sweep is best seen against its setting, unless the user has asked for something else.
    const auto against = choice<std::string>("against", "setting");
    against_->setCurrent(against == "setting" && !swept ? "epochs" : against);

    std::vector<CurveData> plots = comparisonCurves(
        comparison, {against_->current(), scale_->current() == "log", smoothing_->current() == "smooth"});
    QStringList legend{lowerIsBetter(comparison.metric) ? "Lower is better" : "As recorded"};
    for (const auto& [style, meaning] : {std::pair{CurveData::Style::Level, "level line: measured once"},
                                         {CurveData::Style::Dashed, "dashed: training"},
                                         {CurveData::Style::Faint, "faint: each run's raw points"},
                                         {CurveData::Style::Dotted, "each run's best value"}}) {
        const auto uses = [wanted = style](const CurveData& plot) {
            return std::ranges::count(plot.series, wanted, &CurveData::Series::style) > 0;
        };
        if (std::ranges::any_of(plots, uses)) legend << meaning;
    }
    if (std::ranges::any_of(plots, [](const CurveData& plot) { return !plot.bands.empty(); }))
        legend << "band: the range over seeds";
    if (against_->current() != "setting") legend << "labels: the best value, as in the table";
    curvesCard_->setTitle(qString(metricTitle(comparison.metric)));
    curvesCard_->setCaption(legend.join(" · "));
    curvesCard_->setExportNote(qString(caption));
    if (plots.empty())
        return curvesCard_->showMessage(
            "None of these runs has a curve of this figure. An imported model, or one trained without held-out text, "
            "can be scored on a test text below.");
    curvesCard_->setNote(qString(join(comparison.warnings(), " ")), "warning");
    curves_->setPanels(std::move(plots));
    curves_->table = [comparison] { return comparison.points(); };
}

void ComparePage::showDisagreements(const Comparison& comparison) {
    // Find the two best language models in the first panel that has two.
    std::vector<Run> pair;
    for (size_t axis = 0; axis < comparison.panels.size() && pair.size() < 2; ++axis) {
        std::multimap<double, Run> ranked;
        for (const Comparison::Group& group : comparison.panels[axis].groups) {
            const Comparison::Entry& entry = group.seeds.front();
            if (entry.curve.empty() || entry.run.weights.empty() || !hasCapability(entry.run, CausalLm::capability))
                continue;
            ranked.emplace(bestPoint(comparison.metric, entry.curve).value, entry.run);
        }
        if (ranked.size() > 1) pair = {ranked.begin()->second, std::next(ranked.begin())->second};
    }
    if (pair.size() < 2 || !hasValidationText(pair[0])) {
        sentencesCard_->setCaption({});
        return sentencesCard_->showMessage(pair.size() < 2 ? "Choose two language models that share an axis."
                                                           : "These runs have no held-out text on which to differ.");
    }
    sentencesCard_->setCaption("The best two · each token is coloured by the run that gives it higher probability");
    sentencesCard_->ask<Compare>(
        inquiry().requestAbout(pair, {}, {{"disagreements", 12}}), [this, pair](const Answer<Compare>& compared) {
            const std::vector<Disagreement>& found = compared->disagreements;
            std::vector<TokenRow> rows;
            for (const Disagreement& sentence : found) {
                TokenRow& row = rows.emplace_back(
                    TokenRow{qString(fmt::format("{} by {:.0f} bits", pair[sentence.total > 0 ? 0 : 1].name,
                                                 std::abs(sentence.total))),
                             {}});
                for (size_t i = 0; i < sentence.tokens.size(); ++i) {
                    row.tiles.push_back({sentence.tokens[i],
                                         {},
                                         pair[sentence.bits[i] > 0 ? 0 : 1].colour,
                                         std::abs(sentence.bits[i]) / 8});
                }
            }
            sentences_->setRows(std::move(rows));
            sentences_->table = [found] { return disagreementTable(found); };
            if (found.empty())
                sentencesCard_->showMessage("They agree on every short sentence that both find possible.");
        });
}

}  // namespace lexiscope
