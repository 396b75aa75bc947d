#pragma once

#include <QButtonGroup>
#include <QFrame>
#include <QKeySequence>

#include "views/window/run_panel.h"

namespace lexiscope {

/// Lists the pages, and under them the runs that the current page can show.
class SideBar : public QFrame {
    Q_OBJECT

public:
    SideBar(Session& session, const std::vector<std::string>& pages);

    void showPage(Page& page);

Q_SIGNALS:
    void pageChosen(const std::string& name);
    void searchWanted();
    void themeToggled();
    void aboutWanted();

protected:
    void changeEvent(QEvent* event) override;

private:
    void restyle();

    QButtonGroup pages_;
    RunPanel* runs_;
    QPushButton* theme_ = makeButton({}, "nav", [this] { Q_EMIT themeToggled(); });
};

/// Returns Ctrl and a digit, counting down the side bar. There are ten digits for eleven pages, so Inside has Ctrl+I.
QKeySequence pageShortcut(const std::string& page, std::vector<std::string> pages);

}  // namespace lexiscope
