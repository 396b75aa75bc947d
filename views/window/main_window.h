#pragma once

#include <QMainWindow>

#include "views/window/card_index.h"
#include "views/window/lesson_view.h"
#include "views/window/side_bar.h"
#include "views/window/spotlight.h"

namespace lexiscope {

/// The frame around the pages: the side bar, the title and the common actions. It remembers each page's view on
/// closing.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Throws UsageError if there is no such page.
    void open(const ViewState& view);
    /// Goes through a prepared lesson from a step, in place of the pages.
    void teach(const Preparation& preparation, size_t step);
    /// Opens Home and imports the bundles there.
    void receive(const std::vector<Path>& bundles);
    LessonView& lessonView() const { return *lesson_; }
    /// Brings back the theme and every page as they were left.
    void restore();
    /// From now on, starts queued runs and remembers what is shown.
    void goLive();
    /// Constructs the slowest pages one by one in the next moments, so that no click has to wait for that.
    void constructPagesAhead();

    /// Returns a page, constructing it on first use, since constructing them all would take a second.
    Page& page(const std::string& name);
    Page& currentPage() const { return *current_; }
    void setLook(bool dark, bool presenting);
    /// Fills the window with the current page's card of that kind, and returns it. Throws if the page has none such.
    Card& enlarge(const QString& kind);
    const Spotlight& spotlight() const { return *spotlight_; }
    /// Returns whether every answer that was asked for is on screen.
    bool isSettled() const;
    /// Processes events until isSettled() has held for a moment.
    void settle() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    bool event(QEvent* event) override;

private:
    static std::vector<std::string> pageNames();
    QWidget* makeHeader();
    void addShortcuts();
    void showPage(const std::string& name);
    /// Returns the card under the pointer, or else the one with the focus, or else the first. It may be null.
    Card* cardInHand() const;
    void toggleEnlarged(Card& card);
    void openPalette();
    void findCard(const IndexedCard& card);
    void findRun(const std::string& id);
    /// Brings the side bar and the line under the title up to date with the current page.
    void showRuns();
    void showNotice(const QString& text);
    void togglePresenting();
    void leaveLesson();
    void saveView(const Page& shown, bool toFile);
    void openViewFile();
    void remember();
    /// Asks what to do with the runs that are training. Returns false if the window must stay open for now.
    bool settleTraining();

    Session& session_;
    std::map<std::string, Page*> pages_;
    std::map<std::string, ViewState> unopened_;  ///< The restored views of pages that have not been constructed yet.
    QVBoxLayout* column_ = makeColumn({});
    Page* current_ = nullptr;
    SideBar* sideBar_;
    QWidget* frame_;
    LessonView* lesson_;
    Spotlight* spotlight_;
    QLabel* title_ = makeLabel({}, "title");
    QLabel* question_ = makeLabel({}, "muted");
    QLabel* caveat_ = makeLabel({}, "warning", Wrap::Yes);
    QPushButton* offer_ =
        makeButton("Train your own", "link", [this] { acceptOffer(session_, *training_, current_->offer().value()); });
    BackgroundAction* training_ = new BackgroundAction(session_);
    QLabel* toast_ = makeLabel({}, "toast", Wrap::Yes);
    QTimer toastTimer_;
    QTimer rememberTimer_;
    bool live_ = false;
    bool closing_ = false;
};

}  // namespace lexiscope
