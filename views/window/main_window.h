#pragma once

#include <QMainWindow>

#include "views/window/lesson_view.h"
#include "views/window/side_bar.h"

namespace lexiscope {

/// The frame around the pages: side bar, title, the actions that every page has, and what is remembered on closing.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Throws UsageError if there is no such page.
    void open(const ViewState& view);
    /// Goes through a prepared lesson from a step, in place of the pages.
    void teach(const Preparation& preparation, size_t step);
    /// Imports bundles, on Home.
    void receive(const std::vector<Path>& bundles);
    LessonView& lessonView() const { return *lesson_; }
    /// Brings back the theme and every page as they were left.
    void restore();
    /// From now on, starts queued runs and remembers what is shown.
    void goLive();

    /// A page is made when it is first wanted, as all ten would take a second.
    Page& page(const std::string& name);
    Page& currentPage() const { return *current_; }
    void setLook(bool dark, bool presenting);
    /// Whether every answer that was asked for is on screen.
    bool isSettled() const;
    /// Handles events until that has been so for a moment.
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
    /// Asks what to do with the run in training. False if the window must stay open for now.
    bool settleTraining();

    Session& session_;
    std::map<std::string, Page*> pages_;
    std::map<std::string, ViewState> unopened_;  ///< How the pages that are yet to be made were left.
    QVBoxLayout* column_ = new QVBoxLayout;
    Page* current_ = nullptr;
    SideBar* sideBar_;
    QWidget* frame_;
    LessonView* lesson_;
    QLabel* title_ = makeLabel({}, "title");
    QLabel* question_ = makeLabel({}, "muted");
    QLabel* caveat_ = makeLabel({}, "warning", Wrap::Yes);
    QPushButton* present_ = makeButton("Present", "link");
    QLabel* toast_ = makeLabel({}, "toast", Wrap::Yes);
    QTimer toastTimer_;
    QTimer rememberTimer_;
    bool live_ = false;
    bool closing_ = false;
};

}  // namespace lexiscope
