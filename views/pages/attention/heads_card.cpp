#include "views/pages/attention/heads_card.h"

#include "core/queries/attention/head_metrics.h"
#include "core/queries/attention/sink.h"
#include "core/queries/words/scores.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {
namespace {

HeatData thumbnailOf(const AttentionQuery& seen, const AttentionMap& map, Head head) {
    return HeatData{QStringList(std::ssize(map.queries)), {}, map.withMask(*seen.model, head)}.shrunk({32, 32});
}

/// Returns the heads that use the same keys and values as this one, as in "heads 4 to 6".
std::string groupOfHead(Head head, size_t group) {
    const size_t first = head.index / group * group + 1;
    return fmt::format("heads {} {} {}", first, group == 2 ? "and" : "to", first + group - 1);
}

struct HeadsDrawing {
    SnapshotChoice snapshots;
    std::vector<HeadProfile> profiles;
    std::vector<Thumbnail> thumbnails;
    size_t group = 1;
    double high = 1;  ///< The end of the scale that all thumbnails share.
};

HeadsDrawing drawHeads(const Scene& scene, size_t metric, const AttentionQuery& seen, const Progress& progress) {
    HeadsDrawing drawing{seen.snapshots};
    drawing.profiles = profileHeads(*seen.trace, metric);
    drawing.group = seen.model->shape().group;
    const auto sink = AttentionSink::of(*seen.trace, seen.model->shape().causal);
    std::vector<float> peaks;
    for (const auto& [head, values] : drawing.profiles) {
        progress.step("Drawing",
                      static_cast<double>(drawing.thumbnails.size()) / static_cast<double>(drawing.profiles.size()));
        const MapChoice choice{head, MapChoice::Scope::Head, scene.map.words, scene.map.hideSpecial};
        const AttentionMap map(*seen.trace, choice);
        if (sink) peaks.push_back(sink->greatestElsewhere(map));
        drawing.thumbnails.push_back(
            {thumbnailOf(seen, map, head),
             qString(choice.title() + (drawing.group > 1
                                           ? "; " + groupOfHead(head, drawing.group) + " share their keys and values"
                                           : "")),
             qString(metric < headMetrics.size() ? fmt::format("{} · {:.2f}", headsText({head}), values.at(metric))
                                                 : ""),
             scene.ablated.contains(head)});
    }
    // Beside a sink, the scale ends where the median head's other weights do.
    std::ranges::sort(peaks);
    if (!peaks.empty()) drawing.high = std::clamp(std::ceil(10.0 * peaks[peaks.size() / 2]) / 10, 0.1, 1.0);
    for (Thumbnail& each : drawing.thumbnails) each.heat.high = drawing.high;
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
        [this, showCurrent, metric,
         columns = metric < headMetrics.size() ? 0 : scene.counts.index](const HeadsDrawing& drawing) {
            order_.clear();
            std::ranges::transform(drawing.profiles, std::back_inserter(order_), &HeadProfile::head);
            grid_->setThumbnails(drawing.thumbnails, static_cast<int>(columns), static_cast<int>(drawing.group));
            setCaption(qString(fmt::format(
                "{} · scale 0 to {:g}",
                metric < headMetrics.size() ? fmt::format("Layer:head · {}", headMetrics.at(metric).meaning)
                : drawing.group > 1 ? "Rows: layers · columns: heads, under a bar if they share keys and values"
                                    : "Rows: layers · columns: heads",
                drawing.high)));
            grid_->table = [profiles = drawing.profiles] { return headMetricTable(profiles); };
            showCurrent();
            slider_->setSnapshots(drawing.snapshots.all, drawing.snapshots.index);
        });
}

}  // namespace lexiscope
