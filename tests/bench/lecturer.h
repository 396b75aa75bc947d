#pragma once

#include <QApplication>
#include <future>

#include "tests/bench/stall_meter.h"
#include "tests/support/driver.h"

namespace lexiscope::test {

/// Works the window through the X server with xdotool, so that it gets the events of a real mouse and keyboard.
///
/// Its functions must be called on another thread than the window's, which has to go on answering, also in dialogs.
/// Each waits until the window has settled, and throws if it cannot find what it needs.
class Lecturer {
public:
    /// The workspace and the pictures go into `folder`.
    explicit Lecturer(Path folder);
    ~Lecturer();

    /// Opens the window, on the workspace as it was left.
    void openWindow();
    /// Clicks the middle of a control, or a point in it that is given in fractions of its size.
    void click(const QString& name, QPointF at = {0.5, 0.5}, int clicks = 1);
    void clickCell(const QString& heatMap, const QString& row, const QString& column);
    /// Clicks the first row of a table or a list that starts with the text.
    void clickRow(const QString& view, const QString& text);
    /// Drags along a control's middle, between two fractions of its width.
    void drag(const QString& name, double from, double to);
    /// Chooses from a combo box, or from the menu of a button.
    void choose(const QString& name, const QString& item);
    /// Replaces the text of a field.
    void type(const QString& field, const QString& text);
    void paste(const QString& text);
    /// Presses keys, as xdotool names them.
    void press(const QString& keys);
    /// Gives the file dialog a path.
    void answerFileDialog(const Path& path);
    void exportFigure(const QString& card, const std::string& file);

    void waitUntil(const std::function<bool(const Session&)>& condition);
    void waitForTheQueue();
    void waitForTheWindowToClose();
    /// Saves a picture of the screen. Throws unless some label or figure has each of the texts.
    void look(const std::string& name, const QStringList& expected = {});

    const Path& folder() const { return folder_; }
    /// Returns the longest stall so far in seconds, and what caused it.
    const std::pair<double, std::string>& longestStall() const { return longest_; }

private:
    template <typename Work>
    auto onWindowThread(Work work) {
        std::packaged_task<decltype(work())()> task(std::move(work));
        auto result = task.get_future();
        QMetaObject::invokeMethod(
            qApp, [&task] { task(); }, Qt::BlockingQueuedConnection);
        return result.get();
    }

    QPoint pointIn(const QString& name, QPointF at);
    void clickAt(QPoint point, const QString& what, int clicks = 1);
    void send(const QStringList& arguments, const QString& what);
    void settle(const QString& what);

    Path folder_;
    std::unique_ptr<Driver> user_;
    std::unique_ptr<StallMeter> meter_;
    std::pair<double, std::string> longest_;
    int pictures_ = 0;
};

}  // namespace lexiscope::test
