#include "views/pages/attention/guess_card.h"

#include "core/api/translator.h"
#include "core/store/metrics.h"

#include "core/queries/attention/guesses.h"
#include "core/queries/attention/head_metrics.h"

namespace lexiscope {
namespace {

/// Until some are switched off for good, the head on show is tried.
Heads headsTried(const Scene& scene) {
    return scene.off.empty() ? Heads{scene.map.head} : scene.off;
}

std::string translationIn(const Scene& scene, const AttentionTrace& trace) {
    std::vector<std::string> words = trace.queries.each(&Encoding::Token::name);
    words.pop_back();
    Workspace workspace(scene.cache->workspace());
    const std::vector<MetricPoint> scores = loadMetrics(workspace, scene.run.id)["valid/bleu"];
    const bool asScored = !scores.empty() && scene.off.empty() && scene.epoch < 0;
    return join(words, " ") +
           (asScored ? fmt::format("\n(validation BLEU {:.1f})", bestPoint("valid/bleu", scores).value) : "");
}

}  // namespace

struct GuessCard::Drawing {
    Encoding encoding;
    size_t position;
    bool causal;
    std::optional<Ablation> ablation;
    Table table;
    std::string translation;
};

GuessCard::GuessCard(Chips* tabs, FigureRow* row) : Card("Does it matter?", row), tabs_(tabs), row_(row) {
    row->add(tokens_, 4);
    row->add(bars_, 5);
    row->add(layers_, 6);
    row->setMinimumHeight(82);
    tokens_->setAccessibleName("Token to hide");
    layers_->setAccessibleName("Guess of each layer");
    bars_->setAccessibleName("Guesses");
    addBelow(wrapLayout(makeRow({tabs, nullptr, head_, layer_, allOn_}, 2)));
    connect(tokens_, &TokenStrip::picked, this, [this](int, int position) { Q_EMIT chosen({{"place", position}}); });
    connect(head_, &QPushButton::clicked, this, [this] { Q_EMIT chosen({{"off", headsText(afterHead_)}}); });
    connect(layer_, &QPushButton::clicked, this, [this] { Q_EMIT chosen({{"off", headsText(afterLayer_)}}); });
    connect(allOn_, &QPushButton::clicked, this, [this] { Q_EMIT chosen({{"off", ""}}); });
}

GuessCard::Drawing GuessCard::draw(const Scene& scene, bool byLayer, const Progress& progress) {
    const Scene::Seen seen = scene.see();
    const Encoding& encoding = seen.trace->keys;
    const bool causal = seen.model->shape().causal;
    const size_t position = scene.position >= 0 && scene.position < std::ssize(encoding.tokens)
                                ? scene.position
                                : defaultPosition(*seen.model, encoding);
    Drawing drawing{encoding, std::max<size_t>(position, causal ? 1 : 0), causal};
    if (seen.trace->across) return {.translation = translationIn(scene, *seen.trace)};
    if (seen.model->symbols() == nullptr) return {};
    const std::lock_guard lock(SharedPasses::turn);
    progress.step("Guessing", 0);
    drawing.table =
        byLayer ? logitLensTable(*seen.model, encoding, drawing.position, scene.off)
                : drawing.ablation.emplace(*seen.model, encoding, drawing.position, headsTried(scene), 4).table();
    return drawing;
}

void GuessCard::showButtons(const Scene& scene) {
    afterHead_ = afterLayer_ = scene.off;
    const bool isOff = afterHead_.erase(scene.map.head) > 0;
    if (!isOff) afterHead_.insert(scene.map.head);
    for (size_t index = 0; index < scene.heads; ++index) afterLayer_.insert({scene.map.head.layer, index});
    head_->setText(qString(fmt::format("Switch {} {}", headsText({scene.map.head}), isOff ? "on" : "off")));
    layer_->setText(QString("Layer %1 off").arg(scene.map.head.layer + 1));
    for (QPushButton* button : {head_, layer_}) button->setAccessibleName(button->text());
    layer_->setVisible(afterLayer_ != scene.off && scene.heads > 1);
    allOn_->setVisible(!scene.off.empty());
}

void GuessCard::ask(const Scene& scene) {
    showButtons(scene);
    tabs_->setVisible(!hasCapability(scene.run, Translator::capability));
    const bool byLayer = tabs_->current() == "layers";
    load(
        {scene.traceKey(), scene.position, byLayer ? "" : headsText(headsTried(scene))},
        [=](const Progress& progress) { return draw(scene, byLayer, progress); },
        [this, scene](const Drawing& drawing) { present(drawing, scene); });
}

void GuessCard::present(const Drawing& drawing, const Scene& scene) {
    if (!drawing.translation.empty()) {
        setTitle(scene.off.empty() ? "Translation"
                                   : qString("Translation without the context of " + headsText(scene.off)));
        setCaption({});
        return showMessage(qString(drawing.translation), "lead");
    }
    if (drawing.encoding.tokens.empty()) {
        setTitle("Does it matter?");
        setCaption({});
        return showMessage("This model makes sentence vectors, and has no layer that predicts words.");
    }
    position_ = drawing.position;
    TokenRow tokens{.bare = true};
    for (const Encoding::Token& token : drawing.encoding.tokens) tokens.tiles.push_back({token.name});
    const std::string own = drawing.position < tokens.tiles.size() ? tokens.tiles[drawing.position].token : "";
    if (!own.empty()) tokens.tiles[drawing.position] = {own, {}, scene.run.colour, 0.5};
    tokens_->setRows({tokens}, TokenStrip::Index(static_cast<int>(drawing.position), 0));
    bars_->setVisible(drawing.ablation.has_value());
    layers_->setVisible(!drawing.ablation);
    row_->table = [table = drawing.table] { return table; };

    const std::string hidden = own.empty()      ? "The next token"
                               : drawing.causal ? inQuotes(own) + " from what comes before"
                                                : inQuotes(own) + " masked";
    if (drawing.ablation) {
        std::vector<PairedBars::Pair> pairs;
        for (const auto& [token, with, without] : drawing.ablation->rows)
            pairs.push_back({token, with, without, token == own});
        bars_->setPairs(std::move(pairs), scene.run.colour);
        const Heads off = headsTried(scene);
        setTitle(qString(fmt::format("Without {}, {} of the probability moves",
                                     off.size() == 1 ? "head " + headsText(off) : countOf(off.size(), "head"),
                                     formatPercent(drawing.ablation->moved))));
        return setCaption(qString(hidden + " · grey: without · choose a token"));
    }
    TokenRow guesses{.bare = true};
    for (const std::vector<Cell>& row : drawing.table.rows)
        guesses.tiles.push_back(
            {row[1].text, qString(row[0].text), scene.run.colour, parseNumber<double>(row[2].exact).value_or(0)});
    layers_->setRows({guesses});
    setTitle("What each layer would predict");
    setCaption(qString(hidden + " · last layer first · more colour, more certain"));
}

Json GuessCard::options(const Scene& scene) const {
    const bool byLayer = tabs_->current() == "layers";
    Json given = Json::object();
    if (scene.position >= 0) given["place"] = position_ + 1;
    if (const Heads off = byLayer ? scene.off : headsTried(scene); !off.empty()) given["off"] = headsText(off);
    if (byLayer) given["by-layer"] = true;
    return given;
}

}  // namespace lexiscope
