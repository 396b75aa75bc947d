#pragma once

#include <QButtonGroup>
#include <QFrame>

#include "views/pages/page.h"
#include "views/widgets/run_list.h"

namespace lexiscope {

/// Lists the pages, and under them the runs that the current page can show.
class SideBar : public QFrame {
    Q_OBJECT

public:
    explicit SideBar(const std::vector<std::string>& pages);
    void showPage(const Page& page);

Q_SIGNALS:
    void pageChosen(const std::string& name);
    void runPicked(const std::string& id);
    void themeToggled();
    void aboutWanted();

protected:
    void changeEvent(QEvent* event) override;

private:
    void restyle();

    QButtonGroup pages_;
    QLabel* heading_ = makeLabel("RUNS THAT FIT THIS PAGE", "section");
    RunList* runs_ = new RunList;
    QPushButton* theme_ = makeButton({}, "nav", [this] { Q_EMIT themeToggled(); });
};

}  // namespace lexiscope
