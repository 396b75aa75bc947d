#pragma once

#include <QMainWindow>

#include "views/window/lesson_view.h"
#include "views/window/side_bar.h"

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

    /// Returns a page, constructing it on first use, since constructing all ten would take a second.
    Page& page(const std::string& name);
    Page& currentPage() const { return *current_; }
    void setLook(bool dark, bool presenting);
    /// Returns whether every answer that was asked for is on screen.
    bool isSettled() const;
    /// Processes events until isSettled() has held for a moment.
    void settle() const;

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeHeader();
    void showPage(const std::string& name);
    /// Brings the side bar and the line under the title up to date with the current page.
    void showRuns();
    void showNotice(const QString& text);
    void togglePresenting();
    void leaveLesson();
    void saveView(const Page& shown, bool toFile);
    void openViewFile();
    void remember();
    /// Asks what to do with the run that is training. Returns false if the window must stay open for now.
    bool settleTraining();

    Session& session_;
    std::map<std::string, Page*> pages_;
    std::map<std::string, ViewState> unopened_;  ///< The restored views of pages that have not been constructed yet.
    QVBoxLayout* column_ = makeColumn({});
    Page* current_ = nullptr;
    SideBar* sideBar_;
    QWidget* frame_;
    LessonView* lesson_;
    QLabel* title_ = makeLabel({}, "title");
    QLabel* question_ = makeLabel({}, "muted");
    QLabel* caveat_ = makeLabel({}, "warning", Wrap::Yes);
    QPushButton* offer_ =
        makeButton("Train your own", "link", [this] { acceptOffer(session_, *training_, current_->offer().value()); });
    BackgroundAction* training_ = new BackgroundAction(session_);
    QPushButton* present_ = makeButton("Present", "link", [this] { togglePresenting(); });
    QLabel* toast_ = makeLabel({}, "toast", Wrap::Yes);
    QTimer toastTimer_;
    QTimer rememberTimer_;
    bool live_ = false;
    bool closing_ = false;
};

}  // namespace lexiscope
