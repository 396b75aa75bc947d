#pragma once

#include "views/pages/predict/prompt.h"
#include "views/widgets/card.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// What each run writes after the text.
class GeneratePanel : public QWidget {
    Q_OBJECT

public:
    GeneratePanel();
    /// `given` holds settings of generationDeclaration, as typed.
    void ask(const Prompt& prompt, const Json& given);

Q_SIGNALS:
    void settingChosen(const std::string& name, const std::string& text);

private:
    SettingsForm* form_;
    TokenStrip* text_ = new TokenStrip;
    Card* textCard_ = new Card("Generated text", text_);
    int64_t seed_ = 1;
};

}  // namespace lexiscope
