#include "views/pages/words/map_card.h"

#include <QCoreApplication>
#include <QPointer>

#include "core/queries/words/word_group.h"

namespace lexiscope {
namespace {

constexpr std::array axisKeys{"x-axis", "y-axis"};

std::vector<Option> projectionsFor(MapCard::Scope scope) {
    const QStringList labels{"Analogy plane", "Local PCA", "PCA", "t-SNE", "UMAP", "Axes"};
    std::vector<Option> options;
    for (int i = scope == MapCard::Scope::List ? 2 : 0; i < labels.size(); ++i)
        options.push_back({mapKindNames[i], labels[i]});
    return options;
}

}  // namespace

MapCard::MapCard(WordsPanel& panel, Scope scope, ScatterPlot* scatter)
    : Card(scope == Scope::List ? "Map of the list" : "Map", scatter),
      scope_(scope),
      scatter_(scatter),
      kind_(new Chips("Projection", projectionsFor(scope),
                      [this, &panel](const std::string& kind) {
                          Q_EMIT panel.chosen({{projectionKey(), kind}});
                      })),
      size_(panel.comboFor("words", "Words on the map")),
      clusters_(panel.comboFor("clusters", "Clusters")),
      seed_(panel.comboFor("map-seed", "Seed of the map")),
      formulaRow_(wrapLayout(
          makeRow({makeLabel("Across", "caption"), formulas_[0], makeLabel("Up", "caption"), formulas_[1]}))) {
    scatter_->setAccessibleDescription(
        "Arrow keys pan, plus and minus zoom, 0 goes back, and Enter lists the words in view.");
    addAbove(wrapLayout(makeRow({kind_, nullptr})));
    addAbove(formulaRow_);
    QHBoxLayout* below = makeRow({size_, clusters_, seed_, slider_, nullptr});
    below->setStretch(3, 100);
    addBelow(wrapLayout(below));
    size_->setVisible(scope == Scope::Frequent);
    clusters_->setToolTip("Shift and a drag on the map make a word list of what they circle.");
    for (size_t axis = 0; axis < 2; ++axis) {
        connect(formulas_.at(axis), &QLineEdit::textEdited, this, [&panel, axis](const QString& text) {
            Q_EMIT panel.chosen({{axisKeys.at(axis), text.toStdString()}});
        });
    }
    connect(scatter_, &ScatterPlot::picked, this, [this, &panel](size_t point) {
        if (wordAt_) Q_EMIT panel.queryPicked(asQueryWord(wordAt_(point)));
    });
    connect(scatter_, &ScatterPlot::circled, this, [this, &panel](const std::vector<size_t>& points) {
        if (!wordAt_) return;
        std::vector<std::string> words;
        std::ranges::transform(std::span(points).first(std::min(points.size(), Likenesses::limit)),
                               std::back_inserter(words), wordAt_);
        Q_EMIT panel.chosen({{"tab", "list"}, {"list", join(words, ", ")}});
    });
    connect(slider_, &EpochSlider::chosen, this, [&panel](std::optional<double> epoch) {
        Q_EMIT panel.chosen({{"epoch", epoch.value_or(-1)}});
    });
}

MapRequest MapCard::requestOf(const Inquiry& inquiry) const {
    return {.kind = mapKindNamed(inquiry.choice<std::string>(projectionKey(), scope_ == Scope::List ? "pca" : "")),
            .words = inquiry.count("words", MapRequest().words, 1),
            .formulas = {inquiry.choice<std::string>(axisKeys[0], ""), inquiry.choice<std::string>(axisKeys[1], "")},
            .seed = inquiry.count("map-seed", 1),
            .clusters = inquiry.count("clusters", 0, 0, 7),  // as many as there are colours
            .cache = inquiry.cache->workspace() / "cache"};
}

void MapCard::showControls(const MapRequest& request) {
    showNumbers(size_, {500, 5000, 50000}, request.words, "top %1");
    showNumbers(clusters_, {0, 2, 3, 4, 5, 6, 7}, request.clusters, "%1 clusters", "no clusters");
    showNumbers(seed_, {1, 2, 3, 4, 5}, request.seed, "seed %1");
    seed_->setVisible(request.kind == MapKind::Tsne || request.kind == MapKind::Umap);
    formulaRow_->setVisible(request.kind == MapKind::Formulas);
    for (size_t axis = 0; axis < 2; ++axis) {
        if (const QString text = qString(request.formulas.at(axis)); formulas_.at(axis)->text() != text)
            formulas_.at(axis)->setText(text);
    }
}

void MapCard::ask(const Inquiry& inquiry, std::vector<std::string> list) {
    MapRequest request = requestOf(inquiry);
    request.list = std::move(list);
    showControls(request);
    Inquiry own = inquiry.ofFirstRun(inquiry.text);
    own.options.method = inquiry.options.method;
    Inquiry timeless = own;
    timeless.epoch.reset();
    const Json settings{request.kind, request.words, request.list, request.formulas, request.seed};
    const Json inputs{own.key(), settings, request.clusters};
    if (hasLoaded(inputs)) return;
    kind_->setCurrent(mapKindNames.at(static_cast<size_t>(request.kind)));
    const auto onFrame = [card = QPointer(this), inputs](ScatterData frame) {
        QMetaObject::invokeMethod(qApp, [card, inputs, frame = std::move(frame)] {
            if (!card || !card->hasLoaded(inputs)) return;
            card->wordAt_ = {};
            card->axes_ = {};
            card->setCaption("Settling…");
            card->setNote({});
            card->scatter_->setData(frame, false);
        });
    };
    load(
        inputs,
        [own, request, onFrame](const Progress& progress) { return MapDrawing(own, request, progress, onFrame); },
        [this, axes = Json{timeless.key(), settings}](MapDrawing drawing) { showDrawing(std::move(drawing), axes); });
}

void MapCard::showDrawing(MapDrawing drawing, const Json& axes) {
    setCaption(qString(drawing.caption));
    setNote(qString(drawing.note).trimmed());
    setExportNote(qString(drawing.space.description));
    wordAt_ = [map = drawing.map, vectors = drawing.space.vectors](size_t point) {
        return std::string(vectors->word(map->words[point]));
    };
    scatter_->table = [map = drawing.map, vectors = drawing.space.vectors] { return map->table(*vectors); };
    scatter_->setData(std::move(drawing.cloud), std::exchange(axes_, axes) == axes);
    slider_->setSnapshots(drawing.space.snapshots, drawing.space.index);
    // It differs from the kind asked for if the query is no analogy.
    kind_->setCurrent(mapKindNames.at(static_cast<size_t>(drawing.map->kind)));
    shown_ = std::move(drawing.request);
    shownQuery_ = std::move(drawing.query);
    for (size_t axis = 0; axis < 2; ++axis) formulas_.at(axis)->setPlaceholderText(qString(shown_.formulas.at(axis)));
}

std::string MapCard::command(const Inquiry& inquiry) const {
    Json flags{{"projection", mapKindNames.at(static_cast<size_t>(shown_.kind))}};
    if (scope_ == Scope::List) flags["list"] = join(shown_.list, ", ");
    if (scope_ == Scope::Frequent) flags["words"] = shown_.words;
    if (shown_.kind == MapKind::Formulas)
        flags.update({{axisKeys[0], shown_.formulas[0]}, {axisKeys[1], shown_.formulas[1]}});
    if (shown_.seed != 1) flags["seed"] = shown_.seed;
    if (shown_.clusters > 0) flags["clusters"] = shown_.clusters;
    return inquiry.command("map", shownQuery_.empty() ? std::vector<std::string>() : std::vector{shownQuery_}, flags);
}

}  // namespace lexiscope
