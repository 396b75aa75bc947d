#pragma once

#include <set>

#include "core/queries/language/generate.h"
#include "views/pages/panel.h"
#include "views/pages/predict/replay_card.h"
#include "views/pages/session.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows the continuation that each run generates, and its cost in passes and time.
class GeneratePanel : public Panel {
public:
    explicit GeneratePanel(Session& session);
    /// Reads the settings of generationDeclaration() from the choices, and the optional run ids "draft" and "judge". A
    /// run that cannot use the chosen decoder gets the nearest one that it can, so that any runs can be compared.
    void ask(const Inquiry& inquiry) override;

private:
    std::optional<Run> judgeFor(const Inquiry& inquiry) const;
    CardRequest requestFor(const Inquiry& inquiry, const Run& run) const;
    void showChoices(const Inquiry& inquiry);
    void present(const std::vector<Attempt<Decoded>>& attempts, const std::optional<Run>& judge);

    Session& session_;
    SettingsForm* form_ = makeForm();
    std::map<std::pair<std::set<std::string>, bool>, Declaration> forms_;  ///< Keyed by the set of decoders shown.
    QComboBox* decoder_ = makeCombo("Decoder", setterOf("decoder"));
    QComboBox* draft_ = makeCombo("Draft model", setterOf("draft"));
    QComboBox* judge_ = makeCombo("Judge", setterOf("judge"));
    ReplayCard* replay_ = new ReplayCard;
    TableFigure* costs_ = new TableFigure;
    TableFigure* samples_ = new TableFigure(1);
    Card* costsCard_ = new Card("What it took", costs_);
    Card* samplesCard_ = new Card("Samples", samples_);
    int64_t seed_ = 1;
};

}  // namespace lexiscope
