#include "views/pages/words/map_card.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QMetaObject>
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

MapCard::MapCard(lexiscope::Panel& panel, Scope scope, ScatterPlot* scatter)
    : QueryCard(scope == Scope::List ? "Map of the list" : "Map", scatter),
      scope_(scope),
      scatter_(scatter),
      kind_(new Chips("Projection", projectionsFor(scope), panel.setterOf(projectionKey()))),
      size_(panel.comboFor("words", "Words on the map")),
      clusters_(panel.comboFor("clusters", "Clusters")),
      seed_(panel.comboFor("map-seed", "Seed of the map")),
      perplexity_(panel.comboFor("perplexity", "Perplexity of t-SNE")),
      neighbours_(panel.comboFor("map-neighbors", "Neighbours of UMAP")) {
    perplexity_->setToolTip(
        "About how many neighbours t-SNE keeps near each word. A low value shows small groups, and a high one the "
        "larger shape.");
    neighbours_->setToolTip(
        "How many neighbours UMAP keeps near each word. A low value shows small groups, and a high one the larger "
        "shape.");
    scatter_->setAccessibleDescription(
        "Arrow keys pan, plus and minus zoom, 0 goes back, and Enter lists the words in view.");
    addAbove(wrapLayout(makeFlow({kind_, nullptr})));
    addAbove(formulaRow_);
    addBelow(wrapLayout(makeFlow({size_, clusters_, perplexity_, neighbours_, seed_, {slider_, 1}, nullptr}, 6)));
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
        std::ranges::transform(std::span(points).first(std::min(points.size(), CosineMatrix::limit)),
                               std::back_inserter(words), wordAt_);
        Q_EMIT panel.chosen({{"tab", "list"}, {"list", join(words, ", ")}});
    });
    connect(slider_, &EpochSlider::chosen, this, [&panel](std::optional<double> epoch) {
        Q_EMIT panel.chosen({{"epoch", epoch.value_or(-1)}});
    });
}

void MapCard::showControls(const Json& given) {
    const MapKind kind = mapKindNamed(given.at("projection").get<std::string>());
    showNumbers(size_, {500, 5000, 50000}, given.at("words"), "top %1");
    showNumbers(clusters_, {0, 2, 3, 4, 5, 6, 7}, given.at("clusters"), "%1 clusters", "no clusters");
    showNumbers(seed_, {1, 2, 3, 4, 5}, given.at("seed"), "seed %1");
    showNumbers(perplexity_, {5, 15, 30, 50, 100}, given.at("perplexity"), "perplexity %1");
    showNumbers(neighbours_, {5, 15, 50, 100}, given.at("neighbors"), "%1 neighbours");
    perplexity_->setVisible(kind == MapKind::Tsne);
    neighbours_->setVisible(kind == MapKind::Umap);
    seed_->setVisible(kind == MapKind::Tsne || kind == MapKind::Umap);
    formulaRow_->setVisible(kind == MapKind::Formulas);
    for (size_t axis = 0; axis < 2; ++axis) {
        if (const QString text = qString(given.value(axisKeys.at(axis), "")); formulas_.at(axis)->text() != text)
            formulas_.at(axis)->setText(text);
    }
}

void MapCard::showMap(const Inquiry& inquiry, const Words& list) {
    const std::string kind = mapKindNames.at(
        static_cast<size_t>(mapKindNamed(inquiry.choice(projectionKey(), scope_ == Scope::List ? "pca" : ""))));
    CardRequest request =
        inquiry.request(list.empty() ? Words{inquiry.text} : Words(),
                        {{"projection", kind},
                         {"words", inquiry.count("words", MapRequest().words, 1)},
                         {"seed", inquiry.count("map-seed", 1)},
                         {"k", 10},
                         {"perplexity", inquiry.count("perplexity", MapRequest().perplexity, 2, 100)},
                         {"neighbors", inquiry.count("map-neighbors", MapRequest().neighbours, 3, 200)},
                         {"list", list},
                         {axisKeys[0], inquiry.choice(axisKeys[0])},
                         {axisKeys[1], inquiry.choice(axisKeys[1])}});
    CardRequest withoutEpoch = request;
    withoutEpoch.given.erase("epoch");
    request.given["clusters"] = inquiry.count("clusters", 0, 0, paletteSize);
    showControls(request.given);
    const Json key = signatureOf<MapQuery>().key(request);
    if (std::exchange(settling_, key) != key) kind_->setCurrent(kind);
    const auto showFrame = [card = QPointer(this), key](ScatterData frame) {
        QMetaObject::invokeMethod(qApp, [card, key, frame = std::move(frame)] {
            if (!card || card->settling_ != key) return;
            card->wordAt_ = {};
            card->axes_ = {};
            card->setCaption("Settling…");
            card->setNote({});
            card->scatter_->setData(frame, false);
        });
    };
    const auto draw = [showFrame](std::vector<CardRequest>& own, const Progress& progress) {
        const Run& run = own[0].runs.front();
        QElapsedTimer sinceFrame;
        const MapQuery::OnFrame onFrame = [&](const MapQuery& query, const WordMap& frame) {
            if (sinceFrame.isValid() && sinceFrame.elapsed() < 60) return;
            sinceFrame.start();
            showFrame(cloudOf(query, frame, run.colour));
        };
        return MapDrawing(answer<MapQuery>(*own[0].cache, own[0], progress, onFrame), run);
    };
    compute<MapQuery>({request}, {}, draw,
                      [this, axes = signatureOf<MapQuery>().key(withoutEpoch)](const MapDrawing& drawing) {
                          showDrawing(drawing, axes);
                      });
}

void MapCard::showDrawing(const MapDrawing& drawing, const Json& axes) {
    const Answer<MapQuery>& found = drawing.found;
    setCaption(qString(drawing.caption));
    setNote(qString(drawing.note).trimmed());
    setExportNote(qString(found->space.description));
    wordAt_ = [found](size_t point) { return std::string(found->space.vectors->word(found->map.words[point])); };
    scatter_->table = [found] { return found->map.table(*found->space.vectors); };
    scatter_->setData(drawing.cloud, std::exchange(axes_, axes) == axes);
    slider_->setSnapshots(found->space.snapshots.all, found->space.snapshots.index);
    // The projection differs from the one asked for if the query is no analogy.
    kind_->setCurrent(mapKindNames.at(static_cast<size_t>(found->map.kind)));
    for (size_t axis = 0; axis < 2; ++axis)
        formulas_.at(axis)->setPlaceholderText(qString(found->request.formulas.at(axis)));
}

}  // namespace lexiscope
