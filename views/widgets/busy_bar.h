#pragma once

#include <QProgressBar>
#include <QTimer>

#include "core/base/stopwatch.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Progress, time left and Cancel for a task. It appears only once the task has taken a noticeable time.
class BusyBar : public QWidget {
    Q_OBJECT

public:
    explicit BusyBar(Task& task);

Q_SIGNALS:
    void cancelled();

private:
    void showProgress(const QString& stage, double fraction);

    QLabel* label_ = makeLabel({}, "caption");
    QProgressBar* bar_ = new QProgressBar;
    QTimer delay_;
    QString stage_;
    Stopwatch inStage_;
};

}  // namespace lexiscope
