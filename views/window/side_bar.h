#pragma once

#include <QButtonGroup>
#include <QFrame>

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

}  // namespace lexiscope
