#include "views/pages/attention/heads_card.h"

#include "core/queries/attention/head_metrics.h"
#include "core/queries/words/scores.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {
namespace {

HeatData thumbnailOf(const AttentionQuery& seen, const MapChoice& choice) {
    const AttentionMap map(*seen.trace, choice);
    return HeatData{QStringList(std::ssize(map.queries)), {}, map.withMask(*seen.model, choice.head)}.shrunk({32, 32});
}

struct HeadsDrawing {
    SnapshotChoice snapshots;
    std::vector<HeadProfile> profiles;
    std::vector<Thumbnail> thumbnails;
};

HeadsDrawing drawHeads(const Scene& scene, size_t metric, const AttentionQuery& seen, const Progress& progress) {
    HeadsDrawing drawing{seen.snapshots};
    drawing.profiles = profileHeads(*seen.trace, metric);
    for (const auto& [head, values] : drawing.profiles) {
        progress.step("Drawing",
                      static_cast<double>(drawing.thumbnails.size()) / static_cast<double>(drawing.profiles.size()));
        const MapChoice choice{head, MapChoice::Scope::Head, scene.map.words, scene.map.hideSpecial};
        drawing.thumbnails.push_back(
            {thumbnailOf(seen, choice), qString(choice.title()),
             qString(metric < headMetrics.size() ? fmt::format("{} · {:.2f}", headsText({head}), values.at(metric))
                                                 : ""),
             scene.ablated.contains(head)});
    }
    return drawing;
}

}  // namespace

HeadsCard::HeadsCard(ThumbnailGrid* grid) : QueryCard("All heads", grid, Task::Stale::Finish), grid_(grid) {
    sort_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addBelow(wrapLayout(makeFlow({sort_, {slider_, 1}, nullptr})));
    connect(grid_, &ThumbnailGrid::picked, this, [this](int index) {
        Q_EMIT chosen({{"head", headsText({order_.at(index)})}, {"key", -1}});
    });
    connect(slider_, &EpochSlider::chosen, this, [this](std::optional<double> epoch) {
        Q_EMIT chosen({{"epoch", epoch.value_or(-1)}});
    });
}

void HeadsCard::showScene(const Scene& scene, const std::string& sort, bool named) {
    const size_t metric = headMetricNamed(sort);
    std::vector<Option> orders{{"layer", "By layer"}};
    for (const HeadMetric& each : headMetrics) orders.push_back({each.name, "By " + QString(each.title).toLower()});
    sort_->setVisible(scene.counts.index * scene.counts.layer > 2);
    showOptions(sort_, orders, metric < headMetrics.size() ? sort : "layer");
    setTitle(named ? qString("Heads of " + scene.run.name) : "All heads");
    setCaption(metric < headMetrics.size() ? QString("Layer:head · %1").arg(headMetrics.at(metric).meaning)
                                           : "Rows: layers · columns: heads · scale 0 to 1");
    current_ = scene.map.head;
    const auto showCurrent = [this] {
        grid_->setCurrent(static_cast<int>(std::ranges::find(order_, current_) - order_.begin()));
    };
    showCurrent();
    CardRequest request = scene.trace;
    if (metric < headMetrics.size()) request.given["sort"] = sort;
    compute<AttentionQuery>(
        {request}, {metric, scene.map.words, scene.map.hideSpecial},
        drawingTrace(std::bind_front(drawHeads, scene, metric)),
        [this, showCurrent,
         columns = metric < headMetrics.size() ? 0 : scene.counts.index](const HeadsDrawing& drawing) {
            order_.clear();
            std::ranges::transform(drawing.profiles, std::back_inserter(order_), &HeadProfile::head);
            grid_->setThumbnails(drawing.thumbnails, static_cast<int>(columns));
            grid_->table = [profiles = drawing.profiles] { return headMetricTable(profiles); };
            showCurrent();
            slider_->setSnapshots(drawing.snapshots.all, drawing.snapshots.index);
        });
}

}  // namespace lexiscope
