#include "views/pages/attention/prediction_card.h"

#include "core/api/masked_lm.h"
#include "core/api/translator.h"
#include "core/queries/tasks/translate.h"
#include "core/queries/words/scores.h"

namespace lexiscope {

PredictionCard::PredictionCard(Chips* tabs, FigureRow* row)
    : QueryCard("Does it matter?", row), tabs_(tabs), row_(row) {
    row->add(tokens_, 2);
    row->add(bars_, 3);
    row->add(layers_, 3);
    tokens_->setAccessibleName("Token to predict");
    layers_->setAccessibleName("Prediction of each layer");
    bars_->setAccessibleName("Predictions");
    addBelow(wrapLayout(makeFlow({tabs, nullptr, head_, layer_, restoreAll_}, 2)));
    connect(tokens_, &TokenStrip::picked, this, [this](int, int position) { Q_EMIT chosen({{"place", position}}); });
}

void PredictionCard::showButtons(const Scene& scene) {
    afterHead_ = afterLayer_ = scene.ablated;
    const bool isAblated = afterHead_.erase(scene.map.head) > 0;
    if (!isAblated) afterHead_.insert(scene.map.head);
    for (size_t index = 0; index < scene.counts.index; ++index) afterLayer_.insert({scene.map.head.layer, index});
    head_->setText(qString((isAblated ? "Restore " : "Ablate ") + headsText({scene.map.head})));
    layer_->setText(QString("Ablate layer %1").arg(scene.map.head.layer + 1));
    for (QPushButton* button : {head_, layer_}) button->setAccessibleName(button->text());
    layer_->setVisible(afterLayer_ != scene.ablated && scene.counts.index > 1);
    restoreAll_->setVisible(!scene.ablated.empty());
}

void PredictionCard::showScene(const Scene& scene) {
    showButtons(scene);
    const bool translates = hasCapability(scene.run, Translator::capability);
    tabs_->setVisible(!translates);
    if (translates)
        return ask<AttentionQuery>(
            scene.trace, [this, scene](const Answer<AttentionQuery>& seen) { showTranslation(*seen, scene); });
    const bool byLayer = tabs_->current() == "layers";
    CardRequest request = scene.trace;
    request.given.update({{"place", std::max(0, scene.position + 1)}, {"by-layer", byLayer}, {"k", 4}});
    // Until the user ablates some heads, preview the ablation of the selected head.
    if (!byLayer && scene.ablated.empty()) request.given["off"] = headsText({scene.map.head});
    ask<TokenPrediction>(request, [this, byLayer, run = scene.run](const Answer<TokenPrediction>& predict) {
        present(*predict, byLayer, run);
    });
}

void PredictionCard::showTranslation(const AttentionQuery& seen, const Scene& scene) {
    Words words = seen.trace->queries.each(&Encoding::Token::name);
    words.pop_back();
    const bool asScored = seen.bleu && scene.ablated.empty() && scene.trace.given.at("epoch") < 0;
    setTitle(scene.ablated.empty() ? "Translation"
                                   : qString("Translation without the context of " + headsText(scene.ablated)));
    setCaption({});
    showMessage(qString(join(words, " ") + (asScored ? fmt::format("\n(validation BLEU {:.1f})", *seen.bleu) : "")),
                "lead");
    setCommands({(scene.ablated.empty() ? signatureOf<Translations>() : signatureOf<AttentionQuery>())
                     .command(scene.trace.cache->workspace(), scene.trace)});
}

void PredictionCard::present(const TokenPrediction& predict, bool byLayer, const Run& run) {
    const int colour = run.colour;
    if (!predict.ablation) {
        setTitle("Does it matter?");
        setCaption({});
        return showMessage("This model makes sentence embeddings, and has no layer that predicts words.");
    }
    TokenRow tokens{.bare = true};
    for (const Encoding::Token& token : predict.encoding.tokens) tokens.tiles.push_back({token.name});
    const std::string own = predict.position < tokens.tiles.size() ? tokens.tiles[predict.position].token : "";
    if (!own.empty())
        tokens.tiles[predict.position] = {
            hasCapability(run, MaskedLm::capability) && own != "[MASK]" ? own + " → [MASK]" : own, {}, colour, 0.5};
    tokens_->setRows({tokens}, TokenStrip::Index(static_cast<int>(predict.position), 0));
    bars_->setVisible(!byLayer);
    layers_->setVisible(byLayer);
    row_->table = [table = byLayer ? predict.logitLens : predict.ablation->table()] { return table; };
    const std::string hidden = run.name + " · " +
                               (own.empty()      ? "the next token"
                                : predict.causal ? inQuotes(own) + " from what comes before"
                                                 : inQuotes(own) + " masked");
    if (!byLayer) {
        std::vector<PairedBars::Pair> pairs;
        for (const auto& [token, with, without] : predict.ablation->rows)
            pairs.push_back({token, with, without, token == own});
        bars_->setPairs(std::move(pairs), colour);
        setTitle(qString(fmt::format("Without {}, {} of the probability moves",
                                     predict.ablated.size() == 1 ? "head " + headsText(predict.ablated)
                                                                 : countOf(predict.ablated.size(), "head"),
                                     formatPercent(predict.ablation->moved))));
        return setCaption(qString(hidden + " · grey: ablated · click another token to predict it"));
    }
    TokenRow predictions{.bare = true};
    for (const std::vector<Cell>& row : predict.logitLens.rows)
        predictions.tiles.push_back(
            {row[1].text, qString(row[0].text), colour, parseNumber<double>(row[2].exact).value_or(0)});
    layers_->setRows({predictions});
    setTitle("Logit lens: what each layer would predict");
    setCaption(qString(hidden + " · last layer first · more colour, more probable"));
}

}  // namespace lexiscope
