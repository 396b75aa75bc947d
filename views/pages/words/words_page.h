#pragma once

#include "views/pages/page.h"
#include "views/pages/panel.h"
#include "views/pages/words/word_completer.h"
#include "views/widgets/card.h"

namespace lexiscope {

class WordsPage : public Page {
public:
    explicit WordsPage(Session& session);
    std::string caveat() const override { return {}; }
    /// What shows one run only shows the first.
    std::vector<Run> shownRuns() const override { return chosenOrNewest(); }
    void pickRun(const std::string& id) override { toggleRun(id); }

private:
    /// What a tab shows of a run that its query accepts.
    struct Tab {
        std::string name;
        const Signature& query;
        QLineEdit* field;
        QString prompt;
        std::function<Panel*()> make;
        Panel* panel = nullptr;  ///< Made when it is first shown.
    };

    bool fits(const Run& run) const override;
    void refresh() override;
    void declareTabs();
    /// Shows the tab that suits the first run, if there is one, and hides the rest.
    void showTab(const Inquiry& asked);

    void setQuery(const std::string& text);
    void showStatus(const std::vector<Run>& runs);

    QLineEdit* query_;
    QLineEdit* inside_;
    QLineEdit* list_;
    QLineEdit* word_;
    WordCompleter* completer_;
    Chips* method_;
    Chips* queryWords_;
    Chips* tab_;
    QComboBox* firstRun_;
    QLabel* status_ = makeLabel({}, "warning", Wrap::Yes);
    Card* empty_;
    Card* waiting_ = new Card("Training");
    Card* opaque_;
    QWidget* controls_;
    std::vector<Tab> tabs_;
};

}  // namespace lexiscope
