#pragma once

#include "views/pages/page.h"
#include "views/pages/words/word_completer.h"
#include "views/pages/words/words_panel.h"

namespace lexiscope {

class WordsPage : public Page {
public:
    explicit WordsPage(Session& session);
    std::vector<std::string> commands() const override;
    /// What shows one run only shows the first.
    std::vector<Run> shownRuns() const override { return chosenOrNewest(); }
    void pickRun(const std::string& id) override { toggleRun(id); }

private:
    /// What a tab shows of a run that has a capability.
    struct Tab {
        std::string name;
        std::string_view capability;
        QLineEdit* field;
        QString prompt;
        std::function<WordsPanel*()> make;
        WordsPanel* panel = nullptr;  ///< Made when it is first shown.
    };

    bool fits(const Run& run) const override;
    void refresh() override;
    void declareTabs();
    /// Shows the tab that suits the first run, if there is one, and hides the rest.
    void showTab(const Inquiry& asked);
    Inquiry inquiry() const;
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
    Card* empty_ = new Card("There are no word vectors yet");
    Card* waiting_ = new Card("Training");
    Card* opaque_ = new Card("This model has no view of its inside");
    QWidget* controls_;
    std::vector<Tab> tabs_;
    const WordsPanel* shown_ = nullptr;
};

}  // namespace lexiscope
