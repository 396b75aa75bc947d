#include "views/pages/inside/cause_panels.h"

#include <numeric>

#include "core/api/labeller.h"
#include "core/queries/inside/attribute.h"
#include "core/queries/inside/patch.h"
#include "core/queries/inside/saliency.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

Json targetOptionsOf(const Inquiry& inquiry) {
    return {{"answer", inquiry.choice("answer")}, {"versus", inquiry.choice("versus")}};
}

}  // namespace

HeatData heatByLayer(const std::vector<std::vector<double>>& values, QStringList columns) {
    HeatData heat{.columns = std::move(columns), .decimals = 2};
    for (const std::vector<double>& layer : values) {
        heat.rows << QString("Layer %1").arg(heat.rows.size() + 1);
        heat.values.insert(heat.values.end(), layer.begin(), layer.end());
    }
    heat.fitScale();
    return heat;
}

QStringList headNumbers(size_t count) {
    QStringList numbers;
    while (std::cmp_less(numbers.size(), count)) numbers << QString::number(numbers.size() + 1);
    return numbers;
}

AttributionPanel::AttributionPanel() {
    mapCard_->lead({barsCard_});
    mapCard_->breadth = 3;
    setLayout(sharedRow({mapCard_, barsCard_}, {2, 1}));
}

void AttributionPanel::ask(const Inquiry& inquiry) {
    mapCard_->ask<LogitAttribution>(
        inquiry.request({inquiry.text}, targetOptionsOf(inquiry)), [this](const Answer<LogitAttribution>& found) {
            std::vector<std::vector<double>> shares = found->heads;
            double heads = 0;
            for (size_t layer = 0; layer < shares.size(); ++layer) {
                heads += std::reduce(shares[layer].begin(), shares[layer].end());
                shares[layer].push_back(found->mlps[layer]);
            }
            map_->setData(heatByLayer(shares, headNumbers(found->heads.front().size()) << "MLP"));
            mapCard_->setCaption(qString(fmt::format("What each head and MLP adds directly to {} · a column is a head",
                                                     found->target.phrase())));
            mapCard_->setNote(
                qString(fmt::format("Heads {:.2f}, MLPs {:.2f}, embeddings {:.2f} and biases {:.2f} add up to {:.2f}. "
                                    "What a part does through later layers counts as theirs.",
                                    heads, std::reduce(found->mlps.begin(), found->mlps.end()), found->embedding,
                                    found->bias, found->logit)));
            barsCard_->setNote(qString(found->target.caveat()), "warning");
            std::vector<SignedBars::Bar> bars;
            for (const auto& [part, value] : found->ranked()) bars.push_back({qString(part), value});
            bars_->setBars(std::move(bars), 2);
            bars_->table = [found] { return found->table(); };
            barsCard_->setCaption(
                qString(fmt::format("Blue speaks for {}, and orange against", inQuotes(found->target.answer))));
        });
}

PatchingPanel::PatchingPanel() {
    mapCard_->addAbove(wrapLayout(makeFlow({what_, nullptr})));
    mapCard_->lead({barsCard_});
    mapCard_->breadth = 4;
    barsCard_->setCaption("1 restores the clean result, and 0 changes nothing");
    setLayout(sharedRow({mapCard_, barsCard_}, {2, 1}));
}

void PatchingPanel::ask(const Inquiry& inquiry) {
    what_->setCurrent(inquiry.choice("what"));
    if (trimmed(inquiry.choice("corrupted")).empty())
        return mapCard_->showMessage(
            "Type a corrupted text: the same text with one word changed, so that the answer changes.");
    Json options = targetOptionsOf(inquiry);
    options["what"] = what_->current();
    mapCard_->ask<ActivationPatching>(
        inquiry.request({inquiry.text, inquiry.choice("corrupted")}, options),
        [this](const Answer<ActivationPatching>& found) {
            const bool byHead = found->site == Patchable::Site::HeadOutputs;
            std::vector<std::vector<double>> restored = found->effects.patched;
            for (std::vector<double>& layer : restored)
                std::ranges::transform(layer, layer.begin(), [&](double value) { return found->restored(value); });
            map_->setData(heatByLayer(restored, byHead ? headNumbers(restored.front().size())
                                                       : visibleTokens(found->clean.each(&Encoding::Token::name))));
            mapCard_->setCaption(QString("The share of the clean result that %1 restores in the corrupted pass")
                                     .arg(byHead                                ? "one head's output"
                                          : found->site == Patchable::Site::Mlp ? "one token's MLP output"
                                                                                : "one token's input to a layer"));
            mapCard_->setNote(qString(fmt::format("{} is {:.2f} on the clean text and {:.2f} on the corrupted one. {}",
                                                  capitalised(found->target.phrase()), found->effects.clean,
                                                  found->effects.corrupted, found->notice)),
                              found->notice.empty() ? "caption" : "warning");
            std::vector<SignedBars::Bar> bars;
            for (const auto& [place, value] : found->ranked()) bars.push_back({qString(place), found->restored(value)});
            bars_->setBars(std::move(bars), 2);
            bars_->table = [found] { return found->table(); };
        });
}

SaliencyPanel::SaliencyPanel() {
    figures_->add(scores_, 1);
    figures_->add(attention_, 1);
    attention_->setHeading("Mean attention in the last layer");
    card_->addAbove(wrapLayout(makeFlow({method_, nullptr})));
    setLayout(makeColumn({card_}));
}

void SaliencyPanel::ask(const Inquiry& inquiry) {
    method_->setCurrent(inquiry.choice("method"));
    // A classifier of pairs takes its two texts with a bar between them.
    Words texts;
    for (const std::string_view part : hasCapability(inquiry.runs.front(), Labeller::capability)
                                           ? split(inquiry.text, '|')
                                           : std::vector<std::string_view>{inquiry.text})
        texts.emplace_back(trimmed(part));
    texts.resize(std::min<size_t>(texts.size(), 2));
    card_->ask<Saliency>(
        inquiry.request(texts, {{"answer", inquiry.choice("answer")}, {"method", method_->current()}}),
        [this](const Answer<Saliency>& found) {
            const auto barsOf = [&](const std::vector<double>& values, const QColor& colour) {
                std::vector<SignedBars::Bar> bars;
                for (size_t i = 0; i < values.size(); ++i)
                    bars.push_back({visibleToken(found->tokens[i]), values[i], colour});
                return bars;
            };
            scores_->setBars(barsOf(found->scores, {}), 2);
            attention_->setBars(barsOf(found->attention, theme().faint), 3);
            attention_->setVisible(!found->attention.empty());
            figures_->table = [found] { return found->table(); };
            scores_->setHeading(found->wholeChange ? "Integrated gradients" : "Fall without the token");
            card_->setCaption(
                qString(fmt::format("What each token adds to ln P({}), against {}", inQuotes(found->answer),
                                    found->wholeChange ? "embeddings of zero" : "the text without it")));
            card_->setNote(qString(found->summary()));
        });
}

}  // namespace lexiscope
