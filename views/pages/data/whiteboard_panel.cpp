#include "views/pages/data/whiteboard_panel.h"

#include "core/queries/language/whiteboard.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

constexpr const char* exampleLines =
    "the cat drinks milk\nthe dog drinks water\nthe dog chases the cat\nthe cat sleeps";

const std::vector<Option> smoothingOptions{{"mle", "No smoothing"},
                                           {"add-one", "Add-one"},
                                           {"add-alpha", "Add-α"},
                                           {"stupid-backoff", "Stupid backoff"},
                                           {"interpolation", "Interpolation"},
                                           {"kneser-ney", "Kneser-Ney"}};

}  // namespace

WhiteboardPanel::WhiteboardPanel(Session& session) : session_(session) {
    lines_->setAccessibleName("Lines");
    lines_->setProperty("role", "board");
    lines_->setTabChangesFocus(true);
    lines_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    lines_->setMinimumHeight(60);
    smoothing_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* text = new Card("Text");
    text->breadth = 1;
    text->setCaption("Type or paste a sentence on each line");
    text->addBelow(lines_, 1);
    text->addBelow(name_);
    text->addBelow(action_);
    QPushButton* keep = makeButton(
        "Save", "", [this] { save([this](const std::string&) { action_->say("Saved among the corpora."); }); });
    text->addBelow(wrapLayout(makeFlow({keep, nullptr, makeButton("Train on this", "link", [this] { train(); })}, 2)));
    QWidget* settings = wrapLayout(makeFlow({{sentence_, 1}, order_, smoothing_, alpha_, pairs_.windowSlider}, 10));
    setLayout(makeColumn(
        {settings, {sharedRow({text, ngramTables_, matrices_}, {1, 3, 3}), 2}, {ngramWorking_, 1}, {pairWorking_, 1}},
        10));
    connect(lines_, &QPlainTextEdit::textChanged, this, [this] {
        action_->say({});
        Q_EMIT chosen({{"lines", lines_->toPlainText().toStdString()}, {"row", nullptr}, {"column", nullptr}});
    });
    connect(name_, &QLineEdit::textEdited, this, [this](const QString& name) {
        Q_EMIT chosen({{"name", name.toStdString()}});
    });
    connect(sentence_, &QLineEdit::textEdited, this, [this](const QString& typed) {
        Q_EMIT chosen({{options_.at("model") == "ppmi" ? "rows" : "sentence", typed.toStdString()},
                       {"history", nullptr},
                       {"next", nullptr}});
    });
}

void WhiteboardPanel::ask(const Inquiry& inquiry) {
    const bool pairs = inquiry.choice("tab") == "pairs";
    const std::string lines = inquiry.choice("lines", exampleLines);
    const std::string typed = inquiry.choice(pairs ? "rows" : "sentence");
    if (lines_->toPlainText() != qString(lines)) {
        // Replacing the text through a cursor lets the user undo it.
        const QSignalBlocker quiet(lines_);
        lines_->selectAll();
        lines_->insertPlainText(qString(lines));
    }
    for (const auto& [field, text] : {std::pair{name_, inquiry.choice("name")}, {sentence_, typed}}) {
        if (field->text() != qString(text)) field->setText(qString(text));
    }
    editing_ = inquiry.choice("editing");
    const size_t order = inquiry.count("order", 2, 1, 6);
    showNumbers(order_, {1, 2, 3, 4}, order, "%1-grams");
    showOptions(smoothing_, smoothingOptions, inquiry.choice("smoothing"));
    const std::string smoothing = smoothing_->currentData().toString().toStdString();
    const double alpha = std::clamp(inquiry.choice("alpha", 0.5), 1e-4, 10.0);
    alpha_->setAlpha(alpha);
    sentence_->setPlaceholderText(pairs ? "Words whose rows to show, if not all" : "A sentence to score");
    for (QWidget* part : std::initializer_list<QWidget*>{order_, smoothing_, ngramTables_, ngramWorking_})
        part->setVisible(!pairs);
    for (QWidget* part : std::initializer_list<QWidget*>{pairs_.windowSlider, matrices_, pairWorking_})
        part->setVisible(pairs);
    alpha_->setVisible(!pairs && smoothing == "add-alpha");
    matrix_->setCurrent(inquiry.choice("matrix"));
    matrices_->showChosen();

    options_ = pairs ? Json{{"model", "ppmi"}, {"window", inquiry.count("window", 2, 1, 10)}}
                     : Json{{"model", "ngram"}, {"order", order}, {"smoothing", smoothing}};
    if (!pairs && smoothing == "add-alpha") options_["alpha"] = alpha;
    // Until a sentence is typed, the text's first line is scored.
    const std::string first(trimmed(split(trimmed(lines), '\n').front()));
    const CardRequest request = inquiry.requestAbout(
        {}, {lines, trimmed(typed).empty() && !pairs && first.size() < 80 ? first : typed}, options_);
    if (pairs) {
        pairs_.counts->ask<Whiteboard>(
            request,
            [this, inquiry](const Answer<Whiteboard>& board) {
                pairs_.present(board->cooccurrences.value(), "The text", inquiry);
            },
            CountCards::lookOf(inquiry));
    } else {
        ngrams_.probabilities->ask<Whiteboard>(
            request,
            [this, inquiry](const Answer<Whiteboard>& board) {
                ngrams_.present({board, &board->ngrams.value()}, inquiry);
            },
            NgramCards::lookOf(inquiry));
    }
}

void WhiteboardPanel::save(std::function<void(const std::string&)> then) {
    const QString name = name_->text().trimmed().isEmpty() ? name_->placeholderText() : name_->text();
    action_->start(
        [name = name.toStdString(), lines = lines_->toPlainText().toStdString(), edited = editing_](
            Workspace& workspace, const Progress&) { return storeTypedCorpus(workspace, name, lines, edited); },
        [this, then = std::move(then)](const StoredCorpus& stored) {
            Q_EMIT chosen({{"editing", stored.id}, {"name", stored.name}, {"corpus", storedSource(stored.id)}});
            then(storedSource(stored.id));
        });
}

void WhiteboardPanel::train() {
    save([this, options = Settings(signatureOf<Whiteboard>().options, options_)](const std::string& source) {
        Q_EMIT session_.navigate({"train",
                                  {},
                                  {},
                                  {{"model", options.text("model")},
                                   {"corpus", source},
                                   {"settings", Whiteboard::trainingSettings(options)}}});
    });
}

}  // namespace lexiscope
