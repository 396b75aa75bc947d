#pragma once

#include <QDialog>
#include <QKeyEvent>
#include <QListWidget>

#include "views/pages/session.h"
#include "views/widgets/controls.h"
#include "views/window/card_index.h"

namespace lexiscope {

/// Finds a page, a card, a run, a lesson or a term of the glossary by a few letters of its name.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(QWidget* parent, Session& session, const std::vector<std::string>& pages);

Q_SIGNALS:
    void pageChosen(const std::string& name);
    void cardChosen(const lexiscope::IndexedCard& card);
    void runChosen(const std::string& id);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Item {
        QString name;
        QString kind;
        QString about;               ///< Shown under the list.
        std::function<void()> open;  ///< Empty for a term, which `about` explains.
    };

    void listMatches();
    void openCurrent();

    std::vector<Item> items_;
    std::vector<const Item*> matches_;
    QLineEdit* search_ = makeField("Find", "Find a page, card, run, lesson or term", "query");
    QListWidget* list_ = new QListWidget;
    QLabel* about_ = makeLabel({}, "field", Wrap::Yes);
};

}  // namespace lexiscope
