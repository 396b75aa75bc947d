#pragma once

#include "views/pages/page.h"
#include "views/widgets/run_list.h"

namespace lexiscope {

/// The runs that a page can show, with a search, and under them the state of the queue.
class RunPanel : public QWidget {
public:
    explicit RunPanel(Session& session);

    void showPage(Page& page);

private:
    void showQueue();

    Session& session_;
    QPointer<Page> page_;
    QLineEdit* search_ = makeField("Search the runs", "Search the runs");
    QPushButton* clear_ = makeButton("Clear", "link", [this] { page_->showOnly({page_->view().runs.back()}); });
    RunList* runs_ = new RunList;
    QLabel* queueState_ = makeLabel({}, "caption", Wrap::Yes);
    QPushButton* pause_ = makeButton("Pause", "link", [this] { session_.change(pauseQueue); });
    QPushButton* resume_ = makeButton("Resume the queue", "primary", [this] { session_.change(resumeQueue); });
};

}  // namespace lexiscope
