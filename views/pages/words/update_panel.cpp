#include "views/pages/words/update_panel.h"

#include <QPoint>

namespace lexiscope {

UpdatePanel::UpdatePanel() {
    window_->add(sentence_, 1);
    window_->add(objective_, 0);
    window_->layout()->setSpacing(2);
    sentence_->setAccessibleName("Words of the window");
    objective_->setAccessibleName("Objective");
    sentenceCard_->addBelow(wrapLayout(makeFlow({nextPair_, redraw_, nullptr}, 14)));
    sentenceCard_->lead({questionsCard_, vectorCards_[0], vectorCards_[1], vectorCards_[2]});
    setLayout(makeColumn({{sharedRow({sentenceCard_, questionsCard_}, {10, 11}), 3},
                          {sharedRow({vectorCards_[0], vectorCards_[1], vectorCards_[2]}, {1, 1, 1}), 2}}));
    connect(sentence_, &TokenStrip::picked, this, [this](int /*row*/, int tile) {
        Q_EMIT chosen({{"place", tile}, {"pair", nullptr}});
    });
}

void UpdatePanel::ask(const Inquiry& inquiry) {
    const size_t seed = inquiry.count("noise", 1);
    const Json given{{"place", std::max(0, inquiry.choice("place", -1) + 1)},
                     {"pair", inquiry.count("pair", 0) + 1},
                     {"seed", seed}};
    sentenceCard_->ask<UpdateSteps>(
        inquiry.request(unlessBlank(inquiry.choice("inside")), given),
        [this, seed, colour = inquiry.runs.front().colour](const Answer<UpdateSteps>& steps) {
            shown_ = {steps->centre, steps->pair, seed};
            showSteps(*steps, colour);
            showVectors(*steps);
        });
}

void UpdatePanel::showSteps(const UpdateSteps& steps, int colour) {
    TokenRow row{.bare = true};
    Table roles{{"Word", "Role"}};
    for (size_t i = 0; i < steps.words.size(); ++i) {
        const bool takesPart = i == steps.update.target || std::ranges::count(steps.update.predictors, i) > 0;
        const bool near = std::ranges::count(steps.update.window, i) > 0;
        const char* role = i == steps.centre ? "centre" : takesPart ? "context" : near ? "in the window" : "";
        const char* letter = i == steps.centre ? "centre w" : i == steps.update.target ? "context c" : "";
        row.tiles.push_back({steps.words[i], letter, near || i == steps.centre ? colour : -1, takesPart ? 0.8 : 0.25});
        roles.rows.push_back({steps.words[i], role});
    }
    sentence_->setRows({row}, QPoint(static_cast<int>(steps.centre), 0));
    window_->table = [roles] { return roles; };
    objective_->setEquation(steps.equation());
    sentenceCard_->setCaption(qString(steps.setting()));
    sentence_->setToolTip(
        "Choose a word to make it the centre. The update is made on a copy, so the run does not change.");
    nextPair_->setVisible(steps.pairs() > 1);
    redraw_->setVisible(steps.update.objective != "softmax" && steps.update.objective != "hierarchical");
    questionsCard_->setCaption(qString(steps.rule()));
    questionsCard_->setNote(qString(steps.outcome()));
    questions_->setTable(steps.questionTable());
}

void UpdatePanel::showVectors(const UpdateSteps& steps) {
    const size_t dimension = steps.update.inputs.front().before.size();
    const size_t shown = std::min<size_t>(4, dimension);
    std::array<HeatData, 3> heat;
    std::set<QString> listed;
    size_t updates = 0;
    for (const auto& [name, before, after] : steps.moved()) {
        const bool input = updates++ < steps.update.inputs.size();
        const QString label = (input == steps.isSkipGram() ? "w: " : "c: ") + visibleToken(name);
        // A word that occurs or is drawn twice has one vector, which receives both updates.
        if (!listed.insert(label).second) continue;
        for (HeatData& each : heat) each.rows << label;
        for (size_t i = 0; i < shown; ++i) {
            heat[0].values.push_back(before[i]);
            heat[1].values.push_back(after[i] - before[i]);
            heat[2].values.push_back(after[i]);
        }
    }
    for (size_t i = 0; i < heat.size(); ++i) {
        heat.at(i).decimals = 3;
        heat.at(i).fitScale();
        vectors_.at(i)->setData(heat.at(i));
    }
    vectorCards_[0]->setCaption(
        qString(shown < dimension ? fmt::format("The first {} of {} dimensions", shown, dimension) : "All dimensions"));
    vectorCards_[1]->setCaption(listed.size() < updates ? "−Learning rate × gradient, summed for a repeated word"
                                                        : "−Learning rate × gradient, on its own scale");
    vectorCards_[2]->setCaption("Before, plus the step");
}

}  // namespace lexiscope
