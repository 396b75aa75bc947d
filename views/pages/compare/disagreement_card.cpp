#include "views/pages/compare/disagreement_card.h"

namespace lexiscope {
namespace {

/// Returns a panel's language models, the best first. A group of seeds is stood for by its first.
std::vector<Run> rankedModels(const Comparison::Panel& panel, const std::string& metric) {
    std::multimap<double, Run> ranked;
    for (const Comparison::Group& group : panel.groups) {
        const Comparison::Entry& entry = group.seeds.front();
        if (!entry.curve.empty() && !entry.run.weights.empty() && hasCapability(entry.run, CausalLm::capability))
            ranked.emplace(entry.best(metric).value, entry.run);
    }
    std::vector<Run> runs;
    for (const auto& [value, run] : ranked) runs.push_back(run);
    return runs;
}

}  // namespace

DisagreementCard::DisagreementCard(const std::function<void(const Words&)>& onChosen, TokenStrip* sentences)
    : QueryCard("Where they disagree most", sentences), sentences_(sentences) {
    const auto report = [this, onChosen](const std::string&) {
        onChosen({runs_[0]->currentData().toString().toStdString(), runs_[1]->currentData().toString().toStdString()});
    };
    runs_ = {makeCombo("First of the pair", report), makeCombo("Second of the pair", report)};
    chooser_ = wrapLayout(makeRow({{runs_[0], 1}, makeLabel("and", "caption"), {runs_[1], 1}}, 6));
    addAbove(chooser_);
    chooser_->hide();
}

void DisagreementCard::showPair(const Inquiry& inquiry, const Comparison& comparison) {
    std::vector<std::vector<Run>> axes;
    std::vector<Option> options;
    Words wanted = inquiry.choice("pair", Words());
    wanted.resize(2);
    for (const Comparison::Panel& panel : comparison.panels) {
        std::vector<Run> ranked = rankedModels(panel, comparison.metric);
        if (ranked.size() < 2) continue;
        for (const Run& run : ranked) options.push_back({run.id, qString(run.name)});
        const bool hasFirst = std::ranges::count(ranked, wanted[0], &Run::id) > 0;
        axes.insert(hasFirst ? axes.begin() : axes.end(), std::move(ranked));
    }
    chooser_->setVisible(options.size() > 2);
    if (axes.empty()) {
        setCaption({});
        return showMessage("Choose two language models that share an axis.");
    }
    // Only runs that share an axis score the same tokens, so the second must be on that of the first.
    std::vector<Run> pair = axes.front();
    std::ranges::stable_sort(pair, {}, [&](const Run& run) { return std::ranges::find(wanted, run.id); });
    pair.resize(2);
    showOptions(runs_[0], options, pair[0].id);
    std::erase_if(options, [&](const Option& option) {
        return option.value == pair[0].id || std::ranges::count(axes.front(), option.value, &Run::id) == 0;
    });
    showOptions(runs_[1], options, pair[1].id);
    if (!hasValidationText(pair[0])) {
        setCaption({});
        return showMessage("These runs have no held-out text on which to differ.");
    }
    setCaption("A token has the colour of the run that gives it more probability");
    ask<Compare>(inquiry.requestAbout(pair, {}, {{"disagreements", 12}}),
                 [this, pair](const Answer<Compare>& compared) { present(compared->disagreements, pair); });
}

void DisagreementCard::present(const std::vector<Disagreement>& found, const std::vector<Run>& pair) {
    std::vector<TokenRow> rows;
    for (const Disagreement& sentence : found) {
        TokenRow& row = rows.emplace_back(TokenRow{
            qString(fmt::format("{} by {:.0f} bits", pair[sentence.total > 0 ? 0 : 1].name, std::abs(sentence.total))),
            {}});
        for (size_t i = 0; i < sentence.tokens.size(); ++i)
            row.tiles.push_back(
                {sentence.tokens[i], {}, pair[sentence.bits[i] > 0 ? 0 : 1].colour, std::abs(sentence.bits[i]) / 8});
    }
    sentences_->setRows(std::move(rows));
    sentences_->table = [found] { return disagreementTable(found); };
    if (found.empty()) showMessage("They agree on every short sentence that both find possible.");
}

}  // namespace lexiscope
