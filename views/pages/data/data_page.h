#pragma once

#include "views/pages/background_action.h"
#include "views/pages/data/examples_panel.h"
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
    bool fits(const Run& run) const override { return !run.corpora.empty(); }
    void refresh() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    std::string source() const;
    bool showsTask() const { return defaultsOfSource(session(), source()).contains("format"); }
    void showCorpus();
    /// If it is not clear which column of a table has the text, asks and then calls `readColumn`.
    void add(std::function<std::vector<Corpus>(const Progress&)> read,
             std::function<void(const std::string&)> readColumn = {});
    /// With `labelled`, each is checked and kept as a task.
    void addPaths(const QStringList& paths, bool labelled = false, const std::string& textColumn = {});
    void askForText(const QString& initial);
    void askForFiles();
    void askForDownload();
    void removeCorpus();

    QComboBox* corpus_;
    Chips* tokenizer_;
    QComboBox* encoding_;
    QPushButton* remove_;
    QLineEdit* search_;
    BackgroundAction* action_;
    ExamplesPanel* examples_;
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
