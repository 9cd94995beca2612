# A PI controller for a linear plant whose actuator goes from 0 to 1.2.

KP, KI, PERIOD = 5, 0.4, 1

controller(linear = True, poll = PERIOD)

def reconcile(ctx, key):
    output, err = ctx.sensors.output()
    if err:
        return err
    error = output.target - output.value
    integral = ctx.memory.get("integral", 0) + KI * error * PERIOD
    control = KP * error + integral
    if 0 <= control and control <= 1.2:  # or the integral would wind up
        ctx.memory["integral"] = integral
    return ctx.drive(control)
