#include "views/pages/words/differences_panel.h"

#include <QRectF>
#include <cmath>

#include "core/queries/words/concordance.h"
#include "core/runs/seed_twins.h"

namespace lexiscope {
namespace {

constexpr size_t rowsRanked = 500;

}  // namespace

DifferencesPanel::DifferencesPanel(Session& session)
    : session_(session), secondSeed_(makeButton("Train a second seed", "link", [this] {
          action_->enqueue(
              seedTwinRequest(asked_.runs.front(), asked_.runs.back()), nullptr,
              [this](const std::vector<std::string>&) { action_->say("It appears here when it has finished."); });
      })) {
    control_->setToolTip("Train both models again on their shuffled texts, to see how much change is chance");
    control_->hide();
    for (ConcordanceFigure* lines : lines_) bothLines_->add(lines, 1);
    bothLines_->table = [this] {
        Table both{{"Run", "Left", "Match", "Right"}};
        for (size_t side = 0; side < answered_.runs.size(); ++side)
            both.append(answered_.runs.at(side).name, lines_.at(side)->table());
        return both;
    };
    rankingCard_->addAbove(wrapLayout(makeFlow({neighbours_, minCount_, nullptr, control_, secondSeed_})));
    rankingCard_->addAbove(action_);
    rankingCard_->lead({cloudCard_, listsCard_, linesCard_});
    setLayout(makeColumn(
        {{sharedRow({rankingCard_, cloudCard_}, {1, 1}), 3}, {sharedRow({listsCard_, linesCard_}, {1, 1}), 2}}));
    connect(ranking_, &TableFigure::picked, this, [this](int row) { pick(order_.at(row)); });
    connect(cloud_, &ScatterPlot::picked, this, [this](size_t point) { pick(point % found_->words.size()); });
}

void DifferencesPanel::ask(const Inquiry& inquiry) {
    asked_ = inquiry;

    asked_.runs.resize(std::min<size_t>(2, inquiry.runs.size()));
    const SpaceComparison::Options options{inquiry.count("neighbors", 0, 0, 1000), inquiry.count("min-count", 0)};
    showNumbers(neighbours_, {0, 10, 30, 100, 300}, options.neighbours, "%1 nearest",
                found_ && options.neighbours == 0 ? QString("%1 nearest (default)").arg(found_->options.neighbours)
                                                  : "default number of neighbours");
    showNumbers(minCount_, {0, 5, 20, 50, 200, 1000}, options.minCount, "seen %1+ times",
                found_ && options.minCount == 0 ? QString("seen %1+ times (default)").arg(found_->options.minCount)
                                                : "default minimum count");
    const Run* twin = seedTwinOf(asked_.runs.front(), asked_.runs.back(), session_.runs());
    const bool waiting = std::ranges::any_of(
        session_.runs(), [&](const Run& run) { return run.isActive() && run.corpora == asked_.runs.front().corpora; });
    secondSeed_->setVisible(twin == nullptr && !waiting && variesWithSeed(asked_.runs.front()));
    if (twin != nullptr) action_->say({});
    if (asked_.runs.size() < 2) {
        control_->hide();
        rankingCard_->setCaption({});
        return rankingCard_->showMessage("Choose a second run in the side bar: one trained on another corpus, say.");
    }
    CardRequest request = inquiry.requestAbout(
        asked_.runs, {}, {{"neighbors", options.neighbours}, {"min-count", options.minCount}, {"k", rowsRanked}});
    if (inquiry.choice("control") == "yes") request.given["control"] = "yes";
    if (twin != nullptr) request.given["twin"] = shortId(*twin);
    rankingCard_->ask<SpaceDiff>(
        request,
        [this, own = asked_](const Answer<SpaceDiff>& diff) {
            if (found_.get() != &diff->found) showComparison(diff, own);
            showWord(std::string(trimmed(own.choice("word"))));
        },
        inquiry.choice("word"));
}

std::string DifferencesPanel::nameOf(size_t side) const {
    Words corpora;
    for (const Run& run : answered_.runs) {
        if (!run.hasData() || !run.name.starts_with(run.model)) continue;
        const auto corpus = std::ranges::find(session_.corpora(), run.corpora.at("train"), &StoredCorpus::id);
        if (corpus != session_.corpora().end()) corpora.push_back(corpus->name);
    }
    if (corpora.size() == 2 && corpora[0] != corpora[1]) return corpora.at(side);
    return whatDiffers({answered_.runs.at(0).name, answered_.runs.at(1).name}).at(side);
}

void DifferencesPanel::showComparison(const Answer<SpaceDiff>& diff, const Inquiry& inquiry) {
    found_ = {diff, &diff->found};
    answered_ = inquiry;
    control_->setVisible(diff->control.isPostponed && inquiry.given.at("epoch") < 0);
    if (inquiry.count("neighbors", 0) == 0)
        neighbours_->setItemText(0, QString("%1 nearest (default)").arg(found_->options.neighbours));
    if (inquiry.count("min-count", 0) == 0)
        minCount_->setItemText(0, QString("seen %1+ times (default)").arg(found_->options.minCount));
    order_ = diff->found.ranking;
    const auto exceedsNoise = [this](size_t word) { return found_->words[word].change > found_->words[word].noise; };
    std::ranges::stable_partition(order_, exceedsNoise);
    const auto changed = std::ranges::count_if(order_, exceedsNoise);
    rankingCard_->setCaption(qString(fmt::format(
        "{} in both · {} · Moved: 1 − cosine after alignment", countOf(found_->words.size(), "word"),
        std::isnan(found_->words[0].noise) ? "higher is more different"
        : changed == 0                     ? "none exceeds Noise, the most that chance does"
                       : fmt::format("only the first {} exceed Noise, the most that chance does", changed))));
    Table ranked = found_->table(std::span(order_).first(std::min<size_t>(rowsRanked, order_.size())));
    const size_t aligned = ranked.columns.size() - 3;
    ranked.columns.resize(aligned);
    ranked.columns.insert(ranked.columns.end(), {"Moved", "In " + nameOf(0), "In " + nameOf(1)});
    for (size_t row = 0; row < ranked.rows.size(); ++row)
        ranked.rows[row][aligned] = Cell::real(1 - found_->words[order_[row]].aligned, 2);
    ranking_->setTable(std::move(ranked));
    ranking_->table = cloud_->table = [found = found_] { return found->table(found->ranking); };
    cloudCard_->setCaption(
        qString(fmt::format("The share of a word's {} nearest that differ{}", found_->options.neighbours,
                            !std::isnan(found_->words[0].noise)        ? " · grey: the most that chance does"
                            : !std::isnan(found_->words[0].seedChange) ? " · grey: between two seeds"
                                                                       : "")));
    cloudCard_->setNote(qString(found_->finding() + ' ' + diff->control.note));
    word_.reset();
}

void DifferencesPanel::showWord(const std::string& typed) {
    std::optional<size_t> known = found_->indexOf(typed);
    if (!known) known = found_->indexOf(qString(typed).toLower().toStdString());
    const size_t word = known.value_or(order_.front());
    const std::string& name = found_->words[word].name;
    listsCard_->setNote(qString(known || typed.empty() ? "" : inQuotes(typed) + " is not among the words compared."),
                        "warning");
    rankingCard_->setDisplayed({{"word", name}});
    if (word_ == word) return;
    plotAgainstCounts(word);
    word_ = word;
    const size_t rank = std::ranges::find(order_, word) - order_.begin();
    ranking_->setCurrentRow(rank < rowsRanked ? static_cast<int>(rank) : -1);

    const auto lists = found_->neighboursOf(word);
    Table table{{fmt::format("In both ({})", lists[0].size()), "Only in " + nameOf(0), "Only in " + nameOf(1)}};
    for (size_t row = 0; row < std::max(lists[0].size(), lists[1].size()); ++row) {
        std::vector<Cell>& cells = table.rows.emplace_back();
        for (const std::vector<std::string>& list : lists) cells.emplace_back(row < list.size() ? list[row] : "");
    }
    lists_->setTable(std::move(table));
    listsCard_->setTitle(qString("Near " + inQuotes(name)));
    listsCard_->setCaption(qString(fmt::format("Rank {} · the nearest first", withCommas(rank + 1))));
    showLines(name);
}

void DifferencesPanel::plotAgainstCounts(size_t current) {
    const std::vector<SpaceComparison::Word>& words = found_->words;
    const bool counted = words[0].counts[0].has_value();
    ScatterData cloud{.colour = asked_.runs[1].colour,
                      .axes = {{qString((counted ? "count in " : "rank in ") + nameOf(0)), "change", true}}};
    const auto chance = std::isnan(words[0].noise) ? &SpaceComparison::Word::seedChange : &SpaceComparison::Word::noise;
    for (const auto change : {&SpaceComparison::Word::change, chance}) {
        for (size_t i = 0; i < words.size() && !std::isnan(words[i].*change); ++i) {
            cloud.points.emplace_back(std::log10(std::max<uint64_t>(1, words[i].counts[0].value_or(i + 1))),
                                      words[i].*change);
            cloud.colours.push_back(change == &SpaceComparison::Word::change ? cloud.colour : -1);
        }
    }
    cloud.label = [found = found_](size_t point) {
        return visibleToken(found->words[point % found->words.size()].name);
    };
    cloud.marks = {{current, true}};
    for (const size_t word : std::span(order_).first(std::min<size_t>(5, words.size()))) {
        if (word != current) cloud.marks.push_back({word, false});
    }
    const QRectF bounds = cloud.bounds();
    // The words that changed most lie along the top, and their labels need room above them.
    cloud.home = bounds.adjusted(0, 0, 0, 0.15 * bounds.height() + 0.01);
    cloud_->setData(std::move(cloud), word_.has_value());
}

void DifferencesPanel::showLines(const std::string& word) {
    if (std::ranges::none_of(asked_.runs, hasRunningText)) return linesCard_->showMessage("Neither run has its text.");
    linesCard_->ask<WordLines>(
        asked_.requestAbout(asked_.runs, {word}, {{"k", 50}}),
        [this, runs = asked_.runs](const Answer<WordLines>& found) {
            const auto times = [&](size_t side) {
                return hasRunningText(runs[side]) ? countOf(found->sources[side].lines.total, "time")
                                                  : "without its text";
            };
            linesCard_->setCaption(
                qString(fmt::format("Above, {}: {} · below, {}: {}", runs[0].name, times(0), runs[1].name, times(1))));
            for (size_t side = 0; side < 2; ++side)
                lines_.at(side)->setUses(found->sources[side].lines, runs[side].colour);
        });
}

}  // namespace lexiscope
