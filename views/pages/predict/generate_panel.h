#pragma once

#include <set>

#include "views/pages/predict/prompt.h"
#include "views/pages/predict/replay_card.h"
#include "views/pages/session.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// What each run writes after the text, and what that costs.
class GeneratePanel : public QWidget {
    Q_OBJECT

public:
    explicit GeneratePanel(Session& session);
    /// `choices` holds settings of generationDeclaration, as typed, and perhaps a "draft" and a "judge".
    void ask(const Prompt& prompt, const Json& choices);
    /// A decoder that does not suit the run gives way to its usual one, so that runs of all kinds can stand together.
    DecodeRequest requestFor(const Prompt& prompt, const Run& run, const Json& choices) const;

Q_SIGNALS:
    void settingChosen(const std::string& name, const std::string& text);

private:
    std::optional<Run> judgeFor(const Prompt& prompt, const Json& choices) const;
    void showChoices(const Prompt& prompt, const Json& choices);
    void present(const std::vector<DecodeRequest>& requests, const std::vector<Decoded>& results);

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
