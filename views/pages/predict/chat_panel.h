#pragma once

#include "core/queries/language/chat.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/widgets/prose_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows a conversation in its chat template, an instruction-tuned model's reply, and its base model's beside it.
class ChatPanel : public Panel {
public:
    explicit ChatPanel(Session& session);
    /// Reads from the choices "system", the earlier messages "turns", the run id "base", "base-prompt", and the
    /// settings of replyDeclaration() under "reply".
    void ask(const Inquiry& inquiry) override;

    /// Returns the message that is sent while the text field is empty.
    static std::string exampleMessage(const Inquiry& inquiry);

private:
    std::optional<Run> baseFor(const Inquiry& inquiry) const;
    /// Shows the choices in the form, and returns them as options of the query.
    Json showChoices(const Inquiry& inquiry, const std::optional<Run>& base);
    void present(const Answer<Chat>& chat, const Run& run, const std::optional<Run>& base);

    Session& session_;
    Words continued_;  ///< The messages behind the reply that is shown, and then that reply.
    QLineEdit* system_ = makeField("System prompt", "The template's own, if it has one");
    SettingsForm* form_ = new SettingsForm([this](const std::string& name, const std::string& text) {
        Q_EMIT chosen({{"reply", {{name, text}}}});
    });
    QComboBox* base_ = makeCombo("Base model", setterOf("base"));
    QComboBox* basePrompt_ = makeCombo("Base prompt", setterOf("base-prompt"));
    QPushButton* continue_ = makeButton("Continue the conversation", "primary");
    QPushButton* restart_ = makeButton("Start again", "link");
    TokenStrip* prompt_ = new TokenStrip;
    ProseFigure* reply_ = new ProseFigure;
    ProseFigure* baseReply_ = new ProseFigure;
    QueryCard* replyCard_ = new QueryCard("Reply", reply_);
    Card* promptCard_ = new Card("Chat template", prompt_);
    Card* baseCard_ = new Card("Base model's reply", baseReply_);
};

/// Makes the card that the tab shows while no run has a chat template.
Card* chatOfferCard(Session& session);

}  // namespace lexiscope
