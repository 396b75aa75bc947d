#pragma once

#include <set>

#include "core/queries/language/generate.h"
#include "views/pages/panel.h"
#include "views/pages/predict/replay_card.h"
#include "views/pages/session.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// What each run writes after the text, and what that costs.
class GeneratePanel : public Panel {
public:
    explicit GeneratePanel(Session& session);
    /// The choices hold settings of generationDeclaration as typed, and perhaps the runs "draft" and "judge". A decoder
    /// that does not suit a run gives way to the nearest that does, so that runs of all kinds can stand together.
    void ask(const Inquiry& inquiry) override;

private:
    std::optional<Run> judgeFor(const Inquiry& inquiry) const;
    CardRequest requestFor(const Inquiry& inquiry, const Run& run) const;
    void showChoices(const Inquiry& inquiry);
    void present(const std::vector<Attempt<Decoded>>& attempts, const std::optional<Run>& judge);

    Session& session_;
    SettingsForm* form_;
    std::map<std::set<std::string>, Declaration> forms_;  ///< By the decoders on show.
    QComboBox* decoder_;
    QComboBox* draft_;
    QComboBox* judge_;
    ReplayCard* replay_ = new ReplayCard;
    TableFigure* costs_ = new TableFigure;
    TableFigure* samples_ = new TableFigure(1);
    Card* costsCard_ = new Card("What it took", costs_);
    Card* samplesCard_ = new Card("Samples", samples_);
    int64_t seed_ = 1;
};

}  // namespace lexiscope
