#pragma once

#include "core/eval/neighbours.h"
#include "views/pages/page.h"
#include "views/pages/panel.h"
#include "views/pages/words/word_completer.h"
#include "views/widgets/card.h"

namespace lexiscope {

class WordsPage : public Page {
public:
    explicit WordsPage(Session& session);
    std::string caveat() const override { return {}; }
    /// Cards that show only one run use the first.
    std::vector<Run> shownRuns() const override { return chosenOrNewest(); }
    std::optional<Offer> offer() const override { return besideShownRuns(vectorsOffer()); }
    void pickRun(const std::string& id) override { toggleRun(id); }
    bool showsSeveralRuns() const override { return true; }

private:
    /// The panel that a tab shows if `query` accepts the first run. Several entries may share a tab's name.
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
    /// Shows the panel that suits the current tab and the first run, if there is one, and hides the rest.
    void showTab(const Inquiry& asked);

    void setQuery(const std::string& text);
    void showStatus(const std::vector<Run>& runs);

    QLineEdit* query_ = fieldForText("Query", {}, "query");
    QLineEdit* inside_ = fieldFor("inside", "Words to look inside", {}, "query");
    QLineEdit* list_ = fieldFor("list", "Words of the list", {}, "query");
    QLineEdit* word_ = fieldFor("word", "Word to compare", {}, "query");
    WordCompleter* completer_ = new WordCompleter(query_);
    Chips* method_ = chipsFor("method", "Method",
                              {{methodName(Method::CosAdd), "3CosAdd"}, {methodName(Method::CosMul), "3CosMul"}});
    Chips* queryWords_ =
        chipsFor("query-words", "Query words", {{"leave-out", "Leave out the query words"}, {"keep", "Keep them"}});
    Chips* tab_ = chipsFor("tab", "Show",
                           {{"explore", "Explore"},
                            {"inside", "Inside"},
                            {"list", "Word list"},
                            {"differences", "Differences"},
                            {"scores", "Scores"},
                            {"associations", "WEAT"}});
    QComboBox* firstRun_;
    QLabel* status_ = makeLabel({}, "warning", Wrap::Yes);
    Card* empty_;
    Card* waiting_ = new Card("Training");
    Card* noInsideView_;
    QWidget* controls_;
    std::vector<Tab> tabs_;
};

}  // namespace lexiscope
