#include "views/pages/inside/finder_panel.h"

#include "core/queries/attention/attention.h"
#include "views/pages/page.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

const char* meaningOfScore(const std::string& score) {
    if (score == "previous") return "Mean attention to the token before";
    return score == "duplicate" ? "Mean attention to the same token's earlier occurrence"
                                : "Mean attention to the token that followed the same token earlier";
}

}  // namespace

FinderPanel::FinderPanel(Session& session) : session_(session) {
    treebank_->setMinimumContentsLength(12);
    mapCard_->addAbove(wrapLayout(makeFlow({score_, nullptr, treebank_, open_})));
    mapCard_->lead({bestCard_, historyCard_, relationsCard_});
    relationsCard_->setCaption("Each relation's best head, and the fixed offset that is right most often · choose one");
    setLayout(cards_);
    connect(map_, &HeatMap::picked, this, [this](int layer, int head) {
        Q_EMIT chosen({{"marked-layer", layer + 1}, {"marked-head", head + 1}});
    });
    connect(relations_, &TableFigure::picked, this, [this](int row) {
        Q_EMIT chosen({{"relation", relationNames_.at(row)}, {"marked-layer", nullptr}, {"marked-head", nullptr}});
    });
}

void FinderPanel::ask(const Inquiry& inquiry) {
    score_->setCurrent(inquiry.choice("score"));
    const bool syntax = score_->current() == "syntax";
    const bool trained = !syntax && inquiry.runs.front().hasData();
    std::vector<Option> treebanks = taskOptions(session_, inquiry.choice("treebank"));
    std::erase_if(treebanks, [&](const Option& each) {
        return each.value != inquiry.choice("treebank") &&
               defaultsOfSource(session_, each.value).value("format", "") != "conllu";
    });
    for (Option& each : treebanks) {
        if (each.label == qString(each.value)) each.label = qString(Path(each.value).filename().string());
    }
    showOptions(treebank_, treebanks, inquiry.choice("treebank"));
    treebank_->setVisible(syntax && !treebanks.empty());
    open_->setVisible(syntax);
    bestCard_->setVisible(!syntax && !trained);
    historyCard_->setVisible(trained);
    // A map of few layers is low, and leaves the page's width to the plot.
    cards_->setDirection(trained && headCounts(inquiry.runs.front()).layer <= 2 ? QBoxLayout::TopToBottom
                                                                                : QBoxLayout::LeftToRight);
    relationsCard_->setVisible(syntax && !treebanks.empty());
    if (syntax && treebanks.empty()) {
        mapCard_->setCaption({});
        return mapCard_->showMessage(
            "This needs a treebank. Download the English Web Treebank on the Data page, or open a CoNLL-U file.");
    }
    const Json options = syntax ? Json{{"treebank", treebank_->currentData().toString().toStdString()}}
                                : Json{{"score", score_->current()}, {"over-snapshots", trained}};
    mapCard_->ask<HeadFinder>(
        inquiry.request({}, options), [this, inquiry](const Answer<HeadFinder>& found) { present(found, inquiry); },
        inquiry.choices);
}

void FinderPanel::present(const Answer<HeadFinder>& found, const Inquiry& inquiry) {
    relationNames_ = found->treebank ? found->relationNames() : Words();
    const auto relation = std::ranges::find(relationNames_, inquiry.choice("relation"));
    const HeadFinder::Ranking ranking =
        found->ranking(relation != relationNames_.end() ? *relation : RelationScores::all);
    const std::vector<size_t> order = HeadFinder::bestFirst(ranking);
    const Head best = found->headAt(order.front());
    const Head head{inquiry.count("marked-layer", best.layer + 1, 1, found->shape.layers) - 1,
                    inquiry.count("marked-head", best.index + 1, 1, found->shape.heads) - 1};
    std::vector<std::vector<double>> byLayer(found->shape.layers);
    for (size_t i = 0; i < ranking.byHead.size(); ++i) byLayer[found->headAt(i).layer].push_back(ranking.byHead[i]);
    HeatData heat = heatByLayer(byLayer, headNumbers(found->shape.heads));
    heat.high = 1;
    map_->setData(std::move(heat), QPoint(static_cast<int>(head.index), static_cast<int>(head.layer)));
    mapCard_->setCaption(qString(
        found->repeats
            ? fmt::format("{}, on {} random tokens that are then repeated · a column is a head",
                          meaningOfScore(score_->current()), found->repeats->length)
            : fmt::format("How often the most attended word is the other end of {} · a column is a head",
                          ranking.relation == RelationScores::all ? "a dependency"
                                                                  : "the relation " + inQuotes(ranking.relation))));
    mapCard_->setNote(
        qString(fmt::format("The best head, {}, scores {:.3f}, and {} scores {:.3f}. {}", headName(best),
                            ranking.byHead[order.front()], ranking.baselineName, ranking.baseline, found->notice)));
    std::vector<SignedBars::Bar> bars;
    bars.reserve(order.size());
    for (const size_t i : order) bars.push_back({qString("Head " + headName(found->headAt(i))), ranking.byHead[i]});
    best_->setBars(std::move(bars), 3);
    best_->table = map_->table;
    bestCard_->setCaption("Layer, then head");
    if (found->treebank) {
        Table table = found->relationTable();
        table.eraseColumn("Attends to");
        relations_->setTable(std::move(table));
        relations_->setCurrentRow(
            static_cast<int>(std::ranges::find(relationNames_, ranking.relation) - relationNames_.begin()));
        mapCard_->setDisplayed({{"relation", ranking.relation}});
    }
    history_->table = [found] { return found->historyTable(); };
    if (!found->history.empty())
        showHistory(*found, head.layer * found->shape.heads + head.index, ranking.baseline,
                    inquiry.runs.front().colour);
}

void FinderPanel::showHistory(const HeadFinder& found, size_t head, double baseline, int colour) {
    CurveData curves{.xTitle = "tokens read", .yTitle = "score"};
    const auto add = [&](size_t which, const QString& label, const QColor& ink, CurveData::Style style) {
        CurveData::Series& series = curves.series.emplace_back(CurveData::Series{label, ink, {}, style});
        for (const auto& [position, byHead] : found.history)
            series.points << QPointF(static_cast<double>(position.step), byHead[which]);
    };
    for (size_t other = 0; other < found.history.front().byHead.size(); ++other) {
        if (other != head) add(other, {}, theme().muted, CurveData::Style::Faint);
    }
    add(head, qString("head " + headName(found.headAt(head))), theme().runColour(colour), CurveData::Style::Line);
    curves.series.push_back({"even attention", theme().muted, {{0, baseline}}, CurveData::Style::Level});
    // The axis always reaches 1, so that a score of 0.05 does not look like a discovery.
    curves.yAtLeast = 1;
    history_->setData(std::move(curves));
    historyCard_->setCaption("The chosen head's score at each snapshot · faint: the other heads");
    historyCard_->setNote(found.history.size() < 6 ? "Train with more snapshots to see when a head forms." : "");
}

}  // namespace lexiscope
