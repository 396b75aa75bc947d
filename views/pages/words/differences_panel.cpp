#include "views/pages/words/differences_panel.h"

#include "core/queries/words/meaning_change.h"
#include "core/runs/seed_twins.h"

namespace lexiscope {
namespace {

constexpr size_t rowsRanked = 500;

}  // namespace

DifferencesPanel::DifferencesPanel(Session& session)
    : session_(session),
      secondSeed_(makeButton("Train a second seed", "link",
                             [this] {
                                 action_->enqueue(seedTwinRequest(asked_.runs.front(), asked_.runs.back()), nullptr,
                                                  [this](const std::vector<std::string>&) {
                                                      action_->say("It appears here when it has finished.");
                                                  });
                             })),
      control_(makeButton("Train the control", "link", [this] {
          Q_EMIT chosen({{"control", "yes"}});
      })) {
    control_->setToolTip("Train both models again on their shuffled texts, to see how much change is chance");
    control_->hide();
    for (ConcordanceFigure* lines : lines_) bothLines_->add(lines, 1);
    bothLines_->table = [this] {
        Table both{{"Run", "Left", "Match", "Right"}};
        for (size_t side = 0; side < 2; ++side) {
            for (std::vector<Cell>& row : lines_.at(side)->table().rows) {
                row.insert(row.begin(), answered_.runs.at(side).name);
                both.rows.push_back(std::move(row));
            }
        }
        return both;
    };
    rankingCard_->addAbove(wrapLayout(makeRow({neighbours_, leastCount_, nullptr, control_, secondSeed_})));
    rankingCard_->addAbove(action_);
    rankingCard_->lead({cloudCard_, listsCard_, linesCard_});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(14);
    column->addLayout(sharedRow({rankingCard_, cloudCard_}, {1, 1}), 3);
    column->addLayout(sharedRow({listsCard_, linesCard_}, {1, 1}), 2);
    connect(ranking_, &TableFigure::picked, this, [this](int row) { pick(found_->ranking.at(row)); });
    connect(cloud_, &ScatterPlot::picked, this, [this](size_t point) { pick(point % found_->words.size()); });
}

void DifferencesPanel::ask(const Inquiry& inquiry) {
    asked_ = inquiry;
    asked_.text.clear();
    asked_.runs.resize(std::min<size_t>(2, inquiry.runs.size()));
    const SpaceComparison::Options options{inquiry.count("neighbors", 0, 0, 1000), inquiry.count("min-count", 0)};
    showNumbers(neighbours_, {0, 10, 30, 100, 300}, options.neighbours, "%1 nearest", "usual neighbours");
    showNumbers(leastCount_, {0, 5, 20, 50, 200, 1000}, options.leastCount, "seen %1 times", "usual least count");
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
    Inquiry all = asked_;
    if (twin != nullptr) all.runs.push_back(*twin);
    const ControlWanted wanted = inquiry.epoch                                         ? ControlWanted::Never
                                 : inquiry.choice<std::string>("control", "") == "yes" ? ControlWanted::Always
                                                                                       : ControlWanted::IfQuick;
    const Json inputs{all.key(), options.neighbours, options.leastCount, wanted};
    if (rankingCard_->hasAnswered(inputs)) return showWord();
    rankingCard_->load(
        inputs,
        [all, options, wanted](const Progress& progress) {
            Workspace workspace(all.cache->workspace());
            ShuffledControl control(workspace, all.runs[0], all.runs[1], wanted, progress);
            const auto third = all.runs.size() > 2 ? all.spaceOf(all.runs[2]).vectors : nullptr;
            const auto found = std::make_shared<const SpaceComparison>(*all.spaceOf(all.runs[0]).vectors,
                                                                       *all.spaceOf(all.runs[1]).vectors, third.get(),
                                                                       options, control.spaces, progress);
            return std::pair(found, std::move(control));
        },
        [this, own = asked_](const std::pair<std::shared_ptr<const SpaceComparison>, ShuffledControl>& found) {
            found_ = found.first;
            answered_ = own;
            control_->setVisible(found.second.isPostponed && !own.epoch);
            showComparison(found.second.note);
        });
}

void DifferencesPanel::showComparison(const std::string& note) {
    rankingCard_->setCaption(qString(
        fmt::format("A is {} and B is {} · {} seen at least {} in both", asked_.runs[0].name, asked_.runs[1].name,
                    countOf(found_->words.size(), "word"), countOf(found_->options.leastCount, "time"))));
    ranking_->setTable(found_->table(rowsRanked));
    ranking_->table = cloud_->table = [found = found_] { return found->table(SIZE_MAX); };
    cloudCard_->setCaption(
        qString(fmt::format("The share of a word's {} nearest that differ{}", found_->options.neighbours,
                            !std::isnan(found_->words[0].noise)        ? " · grey: the most that chance does"
                            : !std::isnan(found_->words[0].seedChange) ? " · grey: between two seeds of A"
                                                                       : "")));
    cloudCard_->setNote(qString(found_->finding() + ' ' + note));
    word_.reset();
    showWord();
}

void DifferencesPanel::showWord() {
    const std::string typed(trimmed(asked_.choice<std::string>("word", "")));
    std::optional<size_t> known = found_->indexOf(typed);
    if (!known) known = found_->indexOf(qString(typed).toLower().toStdString());
    const size_t word = known.value_or(found_->ranking.front());
    const std::string& name = found_->words[word].name;
    listsCard_->setNote(qString(known || typed.empty() ? "" : inQuotes(typed) + " is not among the words compared."),
                        "warning");
    if (word_ == word) return;
    plotAgainstCounts(word);
    word_ = word;
    const size_t rank = std::ranges::find(found_->ranking, word) - found_->ranking.begin();
    ranking_->setCurrentRow(rank < rowsRanked ? static_cast<int>(rank) : -1);

    const auto lists = found_->neighboursOf(word);
    Table table{{fmt::format("In both ({})", lists[0].size()), "Only in A", "Only in B"}};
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
                      .axes = {{counted ? "count in A" : "rank in A", "change", true}}};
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
    for (const size_t word : std::span(found_->ranking).first(std::min<size_t>(5, words.size()))) {
        if (word != current) cloud.marks.push_back({word, false});
    }
    const QRectF bounds = cloud.bounds();
    cloud.home = {bounds.left(), 0, bounds.width(), 1};
    cloud_->setData(std::move(cloud), word_.has_value());
}

void DifferencesPanel::showLines(const std::string& word) {
    if (std::ranges::none_of(asked_.runs, hasRunningText)) return linesCard_->showMessage("Neither run has its text.");
    linesCard_->load(
        {asked_.key(), word},
        [asked = asked_, word](const Progress& progress) {
            std::array<Concordance, 2> found;
            for (size_t side = 0; side < 2; ++side) {
                if (hasRunningText(asked.runs[side]))
                    found.at(side) = findUses(*asked.cache->corpusOf(asked.runs[side], progress), word, 50);
            }
            return found;
        },
        [this, runs = asked_.runs](std::array<Concordance, 2> found) {
            const auto times = [&](size_t side) {
                return hasRunningText(runs[side]) ? countOf(found.at(side).total, "time") : "without its text";
            };
            linesCard_->setCaption(qString(fmt::format("Above, A: {} · below, B: {}", times(0), times(1))));
            for (size_t side = 0; side < 2; ++side)
                lines_.at(side)->setUses(std::move(found.at(side)), runs[side].colour);
        });
}

std::vector<std::string> DifferencesPanel::commands(const Inquiry& inquiry) const {
    if (!found_ || !word_ || inquiry.runs.size() < 2) return {};
    return {inquiry.command("diff", {inquiry.runs[1].id.substr(0, 8)},
                            {{"neighbors", found_->options.neighbours},
                             {"min-count", found_->options.leastCount},
                             {"control", std::isnan(found_->words[0].noise) ? "no" : "yes"},
                             {"word", found_->words[*word_].name}})};
}

}  // namespace lexiscope
