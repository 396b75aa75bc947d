#pragma once

#include <QTimer>

#include "views/window/run_panel.h"
#include "views/window/stage.h"

namespace lexiscope {

/// Fills the window with one of a page's cards, or two, under the page's controls. It is how a page is presented.
class Spotlight : public QWidget {
    Q_OBJECT

public:
    Spotlight(Session& session, const std::vector<std::string>& pages);

    /// Shows the card of that kind, or the page's first if it has none such.
    void open(Page& page, const QString& kind);
    /// Shows the card alone, and returns false if it was alone already.
    bool single(const Card& card);
    /// Returns the borrowed widgets to their page.
    void end();
    /// Brings the cards and the runs up to date with the page, whose tab may have changed.
    void refresh();

    bool isOpen() const { return page_ != nullptr; }
    const Stage& stage() const { return *stage_; }

Q_SIGNALS:
    void pageChosen(const std::string& name);
    void closeWanted();

private:
    void stepBy(int cards);

    QPointer<Page> page_;
    std::vector<Option> pageOptions_;
    // A card is known by its kind, with a number if it is not the first of that kind.
    std::vector<std::string> keys_;
    std::string first_;
    std::optional<std::string> second_;  ///< Until the user chooses, a card has its twin beside it, if it has one.
    QComboBox* pages_ = makeCombo("Page", [this](const std::string& name) { Q_EMIT pageChosen(name); });
    QComboBox* card_;
    QComboBox* beside_;
    QPushButton* runsButton_ = makeButton("Runs", "chip", [this] { refresh(); });
    QPushButton* close_ = makeButton("Back to the page", "link", [this] { Q_EMIT closeWanted(); });
    RunPanel* runs_;
    Stage* stage_ = new Stage;
    QTimer watch_;  ///< An answer may show or hide cards without a change of the view.
};

}  // namespace lexiscope
