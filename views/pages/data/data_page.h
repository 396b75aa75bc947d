#pragma once

#include "views/pages/background_action.h"
#include "views/pages/data/examples_panel.h"
#include "views/pages/data/whiteboard_panel.h"
#include "views/pages/page.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/card.h"
#include "views/widgets/text_figures.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

class DataPage : public Page {
public:
    explicit DataPage(Session& session);
    std::vector<std::string> commands() const override;
    void pickRun(const std::string& id) override;

private:
    bool fits(const Run& run) const override { return run.hasData(); }
    void refresh() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

    std::string source() const;
    bool showsTask() const { return defaultsOfSource(session(), source()).contains("format"); }
    void showCorpus();
    /// Stores the corpora that `read` returns. If the text column of a table is ambiguous, asks the user instead and
    /// passes the answer to `readColumn`.
    void add(std::function<std::vector<Corpus>(const Progress&)> read,
             std::function<void(const std::string&)> readColumn = {});
    /// With `labelled`, each file is checked and stored as a task.
    void addPaths(const QStringList& paths, bool labelled = false, const std::string& textColumn = {});
    /// Opens the text on the whiteboard, or stores it at once if it is too long for that.
    void takeText(const QString& text);
    void editCorpus();
    void askForDownload();
    void removeCorpus();

    Chips* tab_ =
        chipsFor("tab", "Show",
                 {{"corpus", "Corpus"}, {"ngrams", "Whiteboard: n-grams"}, {"pairs", "Whiteboard: co-occurrences"}});
    WhiteboardPanel* whiteboard_ = new WhiteboardPanel(session());
    QWidget* stored_;
    QPushButton* edit_ = makeButton("Edit", "link", [this] { editCorpus(); });
    QComboBox* corpus_ = makeCombo("Corpus", [this](const std::string& chosen) {
        patch({{"corpus", chosen}, {"columns", nullptr}});
    });
    Chips* tokenizer_ = chipsFor("tokenizer", "Tokeniser",
                                 {{"words", "Words"}, {"whitespace", "White space"}, {"chars", "Characters"}});
    QComboBox* encoding_ = makeCombo("Encoding of added files", [](const std::string&) {});
    QPushButton* remove_ = makeButton("Remove", "link", [this] { removeCorpus(); });
    BackgroundAction* action_ = new BackgroundAction(session());
    ExamplesPanel* examples_ = new ExamplesPanel(session());
    QWidget* corpusCards_;
    StatTiles* counts_ = new StatTiles;
    TokenStrip* tokens_ = new TokenStrip;
    CurvePlot* zipf_ = new CurvePlot;
    ConcordanceFigure* uses_ = new ConcordanceFigure;
    Card* countsCard_ = new Card("Counts", counts_);
    Card* tokensCard_ = new Card("First tokens", tokens_);
    Card* zipfCard_ = new Card("Zipf plot", zipf_);
    Card* usesCard_ = new Card("Concordance", uses_, Task::Stale::Finish);
};

}  // namespace lexiscope
