#pragma once

#include <QTest>

#include "views/window/main_window.h"

namespace lexiscope::test {

/// The real window on a workspace, worked as a user would: by the names that a screen reader hears.
class Driver {
public:
    explicit Driver(const Path& workspace);

    /// The visible widget of that type, with that accessible name if one is given. Throws if there is none.
    template <typename Widget>
    Widget& find(const QString& name = {}) {
        for (QWidget* child : window.findChildren<QWidget*>()) {
            auto* widget = dynamic_cast<Widget*>(child);
            if (widget != nullptr && widget->isVisible() && (name.isEmpty() || widget->accessibleName() == name))
                return *widget;
        }
        throw Error("Nothing on screen is called {}.", name.toStdString());
    }

    void click(const QString& name);
    void type(const QString& field, const QString& text);
    /// Chooses the first item of a combo box that contains the text.
    void pick(const QString& combo, const QString& item);
    /// Chooses from the menu of a button.
    void chooseFrom(const QString& button, const QString& item);
    /// Has `answer` deal with the next dialog that opens.
    void onNextDialog(std::function<void(QWidget&)> answer);
    void answerNextDialog(const QString& button);
    void pickNextFile(const Path& path);
    /// Saves a card's figure or data through its Export menu, in the format of the file's suffix. Returns the caption
    /// that goes with a figure.
    std::string exportCard(const QString& title, const Path& path);

    /// Throws if the condition does not come true.
    static void waitFor(const std::function<bool()>& condition);
    void settle();
    /// Until the workspace has so many runs, and none is queued or training.
    void waitForTheQueue(size_t runs);
    /// The text of all visible labels.
    std::string labels();

    /// The JSON of each command that the current page copies, or of those that contain `part`.
    std::vector<Json> runCommands(const std::string& part = {});

    Session session;
    MainWindow window{session};
};

}  // namespace lexiscope::test
