#include "views/pages/predict/chat_panel.h"

#include <QRegularExpression>

#include "core/runs/chat_models.h"
#include "core/runs/exchange.h"
#include "views/pages/background_action.h"
#include "views/pages/checkpoint_dialog.h"
#include "views/widgets/fitting_scroll_area.h"

namespace lexiscope {
namespace {

const Declaration& chatForm(bool samples) {
    static const Declaration greedy = only(replyDeclaration(), {"decoder", "tokens"});
    return samples ? replyDeclaration() : greedy;
}

/// Starts a row at each special token that begins a line, which gives most templates one row for each turn.
std::vector<TokenRow> chatPromptRows(const std::vector<Chat::Token>& tokens, int colour) {
    using Kind = Chat::Token::Kind;
    std::vector<TokenRow> rows;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Kind kind = tokens[i].kind;
        if (i == 0 || (kind == Kind::Special && tokens[i - 1].name.ends_with("<0x0A>"))) rows.push_back({.bare = true});
        rows.back().tiles.push_back({tokens[i].name,
                                     {},
                                     colour,
                                     kind == Kind::Special    ? 1
                                     : kind == Kind::Template ? 0.4
                                                              : 0});
    }
    return rows;
}

void showChatReply(Card& card, ProseFigure& figure, const Chat::Reply& reply, const Run& run) {
    static const QRegularExpression emptyLines(R"(\A\s*\n)");
    card.setNote(qString(reply.ending() + (reply.warnings.empty() ? "" : " " + join(reply.warnings, " "))),
                 reply.warnings.empty() ? "caption" : "warning");
    figure.setText(qString(reply.text).remove(emptyLines), reply.ended ? qString(reply.tokens.back().name) : QString(),
                   run.colour);
    figure.table = [tokens = reply.tokens] { return chatTokenTable(tokens); };
}

}  // namespace

ChatPanel::ChatPanel(Session& session) : session_(session) {
    base_->setToolTip("The model before instruction tuning, or any other published model");
    basePrompt_->setToolTip("Whether the base model reads the same prompt, or the messages without the template");
    form_->addFixedRow("Base model", base_);
    form_->addFixedRow("Base prompt", basePrompt_);
    continue_->setToolTip("Keep this message and its reply, so that the next message follows them");
    connect(continue_, &QPushButton::clicked, this, [this] {
        Q_EMIT chosen({{"turns", continued_}});
        Q_EMIT queryPicked("");
    });
    connect(restart_, &QPushButton::clicked, this, [this] { Q_EMIT chosen({{"turns", nullptr}}); });
    auto* settings = new Card("Conversation");
    system_->setToolTip("Instructions that come before the conversation");
    connect(system_, &QLineEdit::editingFinished, this, [this] { setterOf("system")(system_->text().toStdString()); });
    settings->addBelow(wrapLayout(makeColumn({makeLabel("System prompt"), system_}, 4)));
    settings->addBelow(new FittingScrollArea(form_), 1);
    settings->addBelow(continue_);
    settings->addBelow(restart_);
    replyCard_->lead({promptCard_, baseCard_});
    setLayout(sharedRow(
        {settings, wrapLayout(makeColumn({{promptCard_, 4}, {sharedRow({replyCard_, baseCard_}, {1, 1}), 5}}))},
        {2, 5}));
}

std::string ChatPanel::exampleMessage(const Inquiry& inquiry) {
    return inquiry.choice("turns", Words()).empty() ? "What is the capital of France?" : "Tell me more.";
}

std::optional<Run> ChatPanel::baseFor(const Inquiry& inquiry) const {
    const Run& run = inquiry.runs.front();
    if (!inquiry.choices.contains("base") && !run.parents.contains("base"))
        return likelyBaseModel(session_.folder(), run, session_.runs());
    const Run* named = session_.run(inquiry.choices.contains("base") ? inquiry.choice("base") : run.parents.at("base"));
    return named != nullptr ? std::optional(*named) : std::nullopt;
}

Json ChatPanel::showChoices(const Inquiry& inquiry, const std::optional<Run>& base) {
    Json values = inquiry.choice("reply", Json::object());
    if (!values.is_object()) values = Json::object();
    const Declaration& shown = chatForm(valueOr<std::string>(values, "decoder", "") == "sample");
    Json given = declaredAmong(shown, values);
    form_->setDeclaration(shown);
    form_->setValues(given);
    const std::string system = inquiry.choice("system");
    if (!system_->hasFocus()) system_->setText(qString(system));
    if (!system.empty()) given["system"] = system;

    std::vector<Option> options{{"", "None"}};
    for (const Run& run : session_.runs()) {
        if (signatureOf<Chat>().accepts(run) && run.settings.contains("architecture") &&
            run.id != inquiry.runs.front().id)
            options.push_back({run.id, qString(run.name)});
    }
    showOptions(base_, options, base ? base->id : "");
    const bool plain = inquiry.choice("base-prompt") == "plain";
    showOptions(basePrompt_, {{"template", "Template"}, {"plain", "Plain text"}}, plain ? "plain" : "template");
    form_->relabel(basePrompt_, base ? "Base prompt" : "");
    if (base) given["base"] = shortId(*base);
    if (base && plain) given["base-prompt"] = "plain";
    return given;
}

void ChatPanel::ask(const Inquiry& inquiry) {
    const std::optional<Run> base = baseFor(inquiry);
    Words messages = inquiry.choice("turns", Words());
    restart_->setVisible(!messages.empty());
    messages.push_back(trimmed(inquiry.text).empty() ? exampleMessage(inquiry) : inquiry.text);
    // The button waits for the reply to these very messages.
    continue_->setEnabled(continued_.size() == messages.size() + 1 &&
                          std::equal(messages.begin(), messages.end(), continued_.begin()));
    replyCard_->ask<Chat>(inquiry.request(messages, showChoices(inquiry, base)),
                          [this, messages, base, run = inquiry.runs.front()](const Answer<Chat>& chat) {
                              continued_ = messages;
                              continued_.push_back(chat->reply.text);
                              continue_->setEnabled(true);
                              present(chat, run, base);
                          });
}

void ChatPanel::present(const Answer<Chat>& chat, const Run& run, const std::optional<Run>& base) {
    const std::vector<Chat::Token>& tokens = chat->reply.promptTokens;
    const auto typed = static_cast<size_t>(std::ranges::count(tokens, Chat::Token::Kind::Message, &Chat::Token::kind));
    promptCard_->setCaption(qString(fmt::format(
        "The model reads {}, and the template added the {} coloured ones · special tokens have the strongest colour",
        countOf(tokens.size(), "token"), tokens.size() - typed)));
    prompt_->setRows(chatPromptRows(tokens, run.colour));
    prompt_->table = [chat] { return chatTokenTable(chat->reply.promptTokens); };
    replyCard_->setCaption(qString(run.name));
    showChatReply(*replyCard_, *reply_, chat->reply, run);
    if (base && chat->base) {
        const bool same = chat->base->prompt == chat->reply.prompt;
        baseCard_->setCaption(qString(base->name + (same ? " · the same prompt" : " · without the template")));
        return showChatReply(*baseCard_, *baseReply_, *chat->base, *base);
    }
    baseCard_->setCaption({});
    baseCard_->setNote({});
    baseCard_->showMessage(
        "Import the model that this one was tuned from, and choose it as the base model, to see what instruction "
        "tuning changed.");
}

Card* chatOfferCard(Session& session) {
    auto* card = new Card("There is no instruction-tuned model yet");
    card->setCaption(
        "Import one to see its chat template and talk to it. With its base model beside it, you also see what "
        "instruction tuning changed.");
    auto* action = new BackgroundAction(session);
    const auto importing = [&session, action](const QString& source) {
        return [&session, action, source] {
            CheckpointDialog dialog(action, session.folder(), source);
            if (dialog.exec() != QDialog::Accepted) return;
            action->start(
                [named = dialog.source()](Workspace& workspace, const Progress& progress) {
                    return importRun(workspace, named, {}, Json::object(), progress);
                },
                [action](const Run& run) {
                    action->say(qString(fmt::format("{} was imported.", inQuotes(run.name))));
                });
        };
    };
    QHBoxLayout* buttons = makeFlow(
        {makeButton("Import SmolLM2-135M-Instruct…", "primary", importing("hf:HuggingFaceTB/SmolLM2-135M-Instruct")),
         makeButton("Import its base model…", "link", importing("hf:HuggingFaceTB/SmolLM2-135M")), nullptr},
        14);
    auto* offer = new QWidget;
    offer->setLayout(makeColumn({buttons, action}, -1, {0, 12, 0, 12}));
    card->addBelow(offer);
    card->addBelow(new QWidget, 1);
    return card;
}

}  // namespace lexiscope
